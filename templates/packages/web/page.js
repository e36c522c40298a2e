const page = Object.fromEntries([...document.querySelectorAll("[id]")].map(element => [element.id, element]));
const build = JSON.parse(page.build.textContent), { video } = page;
const PLOTTED_FRAMES = 120, TILE = 8 * Math.ceil(build.frame[0] / 320);

function say(text) {
  page.message.textContent = text;
  page.message.hidden = !text;
}

// ---- The library ----

const tileColumns = Math.ceil(build.frame[0] / TILE), tileRows = Math.ceil(build.frame[1] / TILE);
const glow = new Float32Array(tileColumns * tileRows); // 1 for a tile that was just scanned, and then fading

function scanned(x, y, width, height) {
  const left = Math.max(Math.floor(x / TILE), 0), right = Math.min(Math.ceil((x + width) / TILE), tileColumns);
  for (let row = Math.max(Math.floor(y / TILE), 0); row * TILE < y + height; row++) {
    glow.fill(1, row * tileColumns + left, row * tileColumns + right);
  }
}

say("Starting. If this message stays, the page needs a newer browser.");
const code = Uint8Array.from(atob(build.wasm), letter => letter.charCodeAt(0));
const library = (await WebAssembly.instantiate(code, { page: { scanned } })).instance.exports;

const frame = document.createElement("canvas"); // what the library sees, with nothing drawn on it
const frameContext = frame.getContext("2d", { willReadFrequently: true });

// One pixel's bytes in each format. In YUV, an odd pixel has the Cr of the one before.
let cr;
function packYuv(red, green, blue, odd) {
  const luma = (77 * red + 150 * green + 29 * blue + 128) >> 8;
  if (odd) return [luma, cr];
  cr = (32895 + 128 * red - 107 * green - 21 * blue) >> 8;
  return [luma, (32895 + 128 * blue - 43 * red - 85 * green) >> 8];
}
const pack565 = (red, green, blue) => [red & 0xF8 | green >> 5, (green & 0x1C) << 3 | blue >> 3];
const pack = {
  gray: grey => [grey],
  yuyv: packYuv,
  uyvy: (...pixel) => packYuv(...pixel).reverse(),
  rgb565be: pack565,
  rgb565le: (...pixel) => pack565(...pixel).reverse(),
  rgb888: (red, green, blue) => [red, green, blue],
  bgr888: (red, green, blue) => [blue, green, red],
}[build.format];

// Shrink a picture to fit the compiled frame, and give it to the library: in grey, unless the model needs colour.
function capture(picture, width, height) {
  const scale = Math.min(build.frame[0] / width, build.frame[1] / height, 1);
  [frame.width, frame.height] = [width, height].map(side => Math.max(Math.round(side * scale), 1));
  Object.assign(frameContext, { fillStyle: "white", imageSmoothingQuality: "high" });
  frameContext.fillRect(0, 0, frame.width, frame.height);
  frameContext.drawImage(picture, 0, 0, frame.width, frame.height);
  const image = frameContext.getImageData(0, 0, frame.width, frame.height), { data } = image;
  const pixels = new Uint8Array(library.memory.buffer, library.pixels());
  for (let from = 0, to = 0; from < data.length; from += 4) {
    const grey = (19595 * data[from] + 38470 * data[from + 1] + 7471 * data[from + 2] + 32768) >> 16; // as Pillow's
    if (!build.color) data[from] = data[from + 1] = data[from + 2] = grey;
    for (const byte of pack(data[from], data[from + 1], data[from + 2], from / 4 % frame.width & 1)) pixels[to++] = byte;
  }
  frameContext.putImageData(image, 0, 0);
  captured = `${frame.width}×${frame.height}` + (scale < 1 ? `, shrunk from ${width}×${height}` : "");
  page.save.disabled = false;
}

function look() {
  const still = source === "picture", cap = build.caps[page.cap.value];
  glow.forEach((value, tile) => (glow[tile] = value * 0.7));
  const address = library.look(still, frame.width, frame.height, page.threshold.value, page.size.value, cap);
  if (!address) return say("The library cannot search this frame with these settings.");
  const answer = new Int32Array(library.memory.buffer, address), [work, truncated, count] = answer;
  const objects = Array.from({ length: count }, (_, number) => {
    const row = answer.subarray(3 + (7 + 2 * build.points.length) * number), [id, x, y, width, height, score, label] = row;
    const points = build.points.map((name, n) => ({ name, x: row[7 + 2 * n] / 4, y: row[8 + 2 * n] / 4 }));
    return { id, x, y, width, height, score, label, name: build.labels[label], points };
  });
  page.threshold.max = Math.max(page.threshold.max, ...objects.map(object => object.score + 1));
  page.caption.textContent = `${count} found${truncated ? ", and some had to be left out" : ""} · ${captured}`;
  drawView(objects);
  page.work.hidden = still;
  if (!still) drawPlot(work, cap);
  document.dispatchEvent(new CustomEvent("scene", { detail: { frame, objects, work } }));
}

// ---- Drawing ----

function drawView(objects) {
  const { view } = page, pen = view.getContext("2d"), mirrored = source === "front camera";
  const zoom = Math.max(view.clientWidth * devicePixelRatio / build.frame[0], 1);
  [view.width, view.height] = [frame.width * zoom, frame.height * zoom];
  const unit = Math.max(view.width / view.clientWidth, view.height / view.clientHeight); // one pixel of the page
  pen.setTransform(mirrored ? -zoom : zoom, 0, 0, zoom, mirrored ? view.width : 0, 0);
  pen.drawImage(frame, 0, 0);
  pen.fillStyle = "#5cb8ff";
  glow.forEach((value, tile) => {
    if (!page.tiles.checked || value < 0.05) return;
    pen.globalAlpha = 0.3 * value;
    pen.fillRect(tile % tileColumns * TILE + 0.5, Math.floor(tile / tileColumns) * TILE + 0.5, TILE - 1, TILE - 1);
  });
  pen.resetTransform();
  Object.assign(pen, { globalAlpha: 1, lineWidth: 2.5 * unit, font: `600 ${13 * unit}px system-ui, sans-serif` });
  for (const { id, x, y, width, height, score, label, name, points } of objects) {
    const left = (mirrored ? frame.width - x - width : x) * zoom;
    const text = [name, id && `#${id}`, `${score}`].filter(Boolean).join(" · ");
    const tagLeft = Math.max(left - 1.25 * unit, 0), tagTop = Math.max(y * zoom - 18 * unit, 0);
    pen.fillStyle = pen.strokeStyle = `hsl(${(140 + 255 * (id ? id - 1 : label)) % 360} 90% 62%)`;
    pen.strokeRect(left, y * zoom, width * zoom, height * zoom);
    for (const point of points) {
      pen.beginPath();
      pen.arc((mirrored ? frame.width - point.x : point.x) * zoom, point.y * zoom, 3 * unit, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.fillRect(tagLeft, tagTop, pen.measureText(text).width + 10 * unit, 18 * unit);
    pen.fillStyle = "black";
    pen.fillText(text, tagLeft + 5 * unit, tagTop + 13.5 * unit);
  }
}

const inMillions = work => `${Number((work / 1e6).toPrecision(2))} M`;

function drawPlot(work, cap) {
  recent = [...recent.slice(1 - PLOTTED_FRAMES), { work, cap, time: performance.now() }];
  const { plot } = page, pen = plot.getContext("2d"), works = recent.map(each => each.work);
  [plot.width, plot.height] = [plot.clientWidth * devicePixelRatio, plot.clientHeight * devicePixelRatio];
  const step = plot.width / PLOTTED_FRAMES, scale = 0.95 * plot.height / Math.max(...recent.map(each => each.cap));
  for (let column = 0; column < PLOTTED_FRAMES; column++) {
    const each = recent[column] ?? { work: 0, cap };
    pen.fillStyle = "#5cb8ff";
    pen.fillRect(column * step, plot.height, 0.8 * step, -Math.max(each.work * scale, 1));
    pen.fillStyle = "#ffb454";
    pen.fillRect(column * step, plot.height - each.cap * scale, step + 1, -1.5 * devicePixelRatio);
  }
  const lastSecond = recent.filter(each => each.time > recent.at(-1).time - 1000);
  page.mean.textContent = inMillions(works.reduce((sum, each) => sum + each) / works.length);
  page.most.textContent = inMillions(Math.max(...works));
  page.rate.textContent = lastSecond.length;
}

// ---- Cameras and files ----

const CAMERA_FAULTS = {
  NotAllowedError: "The camera was refused. Allow it in this page's settings in your browser, and press Camera.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera does not start. Another program may be using it.",
};
const NEEDS_HTTPS = "A browser gives the camera only to a page that comes over https, or that is a file on a computer. "
  + "On a phone, put this file on an https site and open it there.";
const INSTEAD = "You can open a video or a picture instead.";

let source, captured, recent, facingMode = "user";
let opened = 0; // counts the sources, so that a slow one can tell that another has taken its place

function stopCamera(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

function startAfresh(message) {
  stopCamera(video.srcObject);
  URL.revokeObjectURL(video.src);
  video.removeAttribute("src");
  video.srcObject = null;
  library.reset();
  glow.fill(0);
  [source, recent] = [null, []];
  page.flip.hidden = page.pause.hidden = true;
  page.camera.hidden = false;
  say(message);
  return ++opened;
}

async function play(kind) {
  await video.play();
  if (!video.videoWidth) throw new Error("sound alone");
  source = kind;
  page.pause.hidden = false;
  say("");
}

async function openCamera() {
  if (!navigator.mediaDevices) return startAfresh(`${NEEDS_HTTPS} ${INSTEAD}`);
  const turn = startAfresh("Waiting for the camera. Your browser may ask you to allow it.");
  try {
    const [width, height] = build.frame;
    const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode, width, height } });
    if (turn !== opened) return stopCamera(stream);
    const [track] = stream.getTracks();
    track.onended = () => startAfresh(`The camera has stopped. ${INSTEAD}`);
    video.srcObject = stream;
    const facing = track.getSettings().facingMode; // which a computer's cameras seldom state
    await play(facing === "environment" ? "back camera" : "front camera");
    page.camera.hidden = true;
    const devices = await navigator.mediaDevices.enumerateDevices();
    if (turn === opened) page.flip.hidden = !facing || devices.filter(device => device.kind === "videoinput").length < 2;
  } catch (error) {
    if (turn === opened) startAfresh(`${CAMERA_FAULTS[error.name] ?? "This browser gives the page no camera."} ${INSTEAD}`);
  }
}

async function openFile(file) {
  if (!file) return;
  const turn = startAfresh(`Opening ${file.name}`);
  const refuse = () => turn === opened && startAfresh(`${file.name} is damaged, or is no picture or video that this browser reads.`);
  const picture = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);
  if (turn !== opened) return;
  if (picture) {
    source = "picture";
    say("");
    capture(picture, picture.width, picture.height);
    look();
  } else {
    video.src = URL.createObjectURL(file);
    video.onerror = refuse;
    play("video").catch(refuse);
  }
}

function nextFrame() {
  video.requestVideoFrameCallback(nextFrame);
  if (!source || source === "picture" || video.paused || !video.videoWidth) return;
  capture(video, video.videoWidth, video.videoHeight);
  look();
}

// ---- The controls ----

function showSettings() {
  const cap = build.caps[page.cap.value];
  page["threshold-value"].value = page.threshold.value;
  page["size-value"].value = `${page.size.value} px`;
  page["cap-value"].value = inMillions(cap);
  const flags = [[page.threshold, "--threshold"], [page.size, "--min-size"], [page.cap, "--max-work", cap]]
    .filter(([slider]) => slider.value !== slider.defaultValue)
    .map(([slider, flag, value = slider.value]) => `${flag} ${value} `);
  page.flags.replaceChildren(...flags.map(textContent => Object.assign(document.createElement("span"), { textContent })));
  page.keep.hidden = !flags.length;
  if (source === "picture") look();
}

function saveFrame(png) {
  const time = new Date().toISOString().replace(/\D/g, "");
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(png), download: `negative-${time}.png` });
  link.click();
}

for (const slider of [page.threshold, page.size, page.cap]) slider.oninput = showSettings;
page.camera.onclick = openCamera;
page.flip.onclick = () => {
  facingMode = facingMode === "user" ? "environment" : "user";
  openCamera();
};
page.open.onclick = () => page.file.click();
page.file.onchange = () => {
  openFile(page.file.files[0]);
  page.file.value = ""; // so that the same file can be chosen again
};
page.pause.onclick = () => (video.paused ? video.play() : video.pause());
video.onplay = video.onpause = () => (page.pause.textContent = video.paused ? "Play" : "Pause");
page.save.onclick = () => frame.toBlob(saveFrame);
document.ondragover = document.ondragleave = document.ondrop = event => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") openFile(event.dataTransfer.files[0]);
};

showSettings();
video.requestVideoFrameCallback(nextFrame);
openCamera();
