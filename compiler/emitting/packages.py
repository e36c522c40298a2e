"""The files that make a library an Arduino library, a CMake target or an ESP-IDF component, with examples."""

from ...detector.model import Size
from ..library import Library
from .rendering import render

# What Espressif's camera driver calls the pixel formats and frame sizes that it has.
_ESP_FORMATS = {"gray": "GRAYSCALE", "yuyv": "YUV422", "rgb565be": "RGB565"}
_ESP_SIZES = {
    (96, 96): "96X96",
    (160, 120): "QQVGA",
    (176, 144): "QCIF",
    (240, 176): "HQVGA",
    (240, 240): "240X240",
    (320, 240): "QVGA",
    (400, 296): "CIF",
    (480, 320): "HVGA",
    (640, 480): "VGA",
    (800, 600): "SVGA",
    (1024, 768): "XGA",
    (1280, 720): "HD",
    (1280, 1024): "SXGA",
    (1600, 1200): "UXGA",
}
_NEWER_ESP_SIZES = {(128, 128): "128X128", (320, 320): "320X320"}  # older drivers lack them, so only when asked for

# For each package: a file's path, and what its example needs. Its template is packages/PACKAGE/PATH.j2.
_FILES: dict[str, dict[str, str]] = {
    "arduino": {
        "library.properties": "",
        "examples/SelfTest/SelfTest.ino": "",
        "examples/SelfTest/self_test.c": "",
        "examples/WakeOnObject/WakeOnObject.ino": "scan",
        "examples/Esp32Cam/Esp32Cam.ino": "esp camera",
    },
    "cmake": {
        "CMakeLists.txt": "",
        "examples/camera.c": "scan",
        "examples/self_test.c": "",
    },
    "esp-idf": {
        "CMakeLists.txt": "",
        "idf_component.yml": "",
        "examples/camera/CMakeLists.txt": "esp camera",
        "examples/camera/sdkconfig.defaults": "esp camera",
        "examples/camera/main/CMakeLists.txt": "esp camera",
        "examples/camera/main/idf_component.yml": "esp camera",
        "examples/camera/main/main.c": "esp camera",
    },
}
PACKAGE_PATHS = {path for files in _FILES.values() for path in files}


def package_files(library: Library) -> dict[str, str]:
    """By path within the output folder. None unless `--package` names a build system."""
    options, package = library.options, library.options.package
    if package not in _FILES:
        return {}
    given = {"": True, "scan": options.scans, "esp camera": options.scans and options.pixel_format in _ESP_FORMATS}
    values = {
        "name": library.name,
        "NAME": library.name.upper(),
        "options": options,
        "labels": library.search.model.labels,
        "points": library.search.model.point_names,
        "ram_rows": library.ram_rows,
        "esp_format": _ESP_FORMATS.get(options.pixel_format),
        "esp_size": _esp_size(options.frame),
    }
    wanted = (path for path, needs in _FILES[package].items() if given[needs])
    return {path: render(f"packages/{package}/{path}.j2", **values).rstrip() + "\n" for path in wanted}


def _esp_size(frame: Size) -> str:
    """The driver's name for this size, or else for the largest that fits in it, or else for its smallest."""
    fitting = [name for (width, height), name in _ESP_SIZES.items() if width <= frame[0] and height <= frame[1]]
    return _NEWER_ESP_SIZES.get(frame) or (fitting or ["96X96"])[-1]
