"""Reading and writing model files."""

import hashlib
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..errors import InputError
from ..io.files import stamp, write_whole
from ..io.pictures import is_picture
from .basics import FORMAT_VERSION
from .checking import check_model
from .schema import Model

SHIPPED = Path(__file__).parents[1] / "models"
MAX_FILE_BYTES = 32_000_000
_STAMP_KEY = "file_checksum"  # in `training`, which takes any name, and no part of the model

ModelSource = Model | Path | str


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


def shipped_models() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(path.stem for path in SHIPPED.glob("*.json"))


def load_model(source: ModelSource) -> Model:
    """Read and check a model file, or the shipped model of that name. A Model is returned as it is."""
    if isinstance(source, Model):
        return source
    path = Path(source)
    if str(source) in shipped_models() and not path.is_file():
        path = SHIPPED / f"{source}.json"
    if is_picture(path):
        raise InputError(f"{source}: a picture is no model: name the model first")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        return _decode(content)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror} (shipped models: {', '.join(shipped_models())})") from error
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def save_model(model: Model, path: Path | str) -> None:
    """Write a model file, whole or not at all. A model that would not load again is refused."""
    stamped = replace(model, training=model.training | {_STAMP_KEY: stamp("model")})
    # One stage or layer a line keeps the file small and its changes readable.
    content = re.sub(rb'(?=\{"(learners|inputs)":)', b"\n", msgspec.json.encode(stamped)) + b"\n"
    _decode(content)
    write_whole(Path(path), content, "model")


def model_id(model: Model) -> str:
    """Sixteen hexadecimal digits that change with any part of the model."""
    return hashlib.sha256(msgspec.json.encode(model, order="sorted")).hexdigest()[:16]


def _decode(content: bytes) -> Model:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"a model file holds at most {MAX_FILE_BYTES:,} bytes")
    if content.lstrip().startswith(b"<"):
        raise InputError("XML is no model: `cascadec import` makes one from an OpenCV cascade")
    try:
        text = content.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format != "cascadec" or header.version < 1:
            raise InputError('not a cascadec model: it lacks "format": "cascadec" or a version')
        if header.version > FORMAT_VERSION:
            raise InputError(
                f"format version {header.version} is newer than this cascadec reads ({FORMAT_VERSION}): upgrade it"
            )
        model = msgspec.json.decode(text, type=Model)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"damaged model file: {error}") from error
    try:
        check_model(model)
    except InputError as error:
        raise InputError(f"damaged model file: {error}") from None
    model.training.pop(_STAMP_KEY, None)
    return model
