// Fits each drawing into its picture. One that would be too small to read keeps its size and follows the focus.

const LEAST_SCALE = 0.88; // 14 px
const LEAST_SCALE_ON_A_PHONE = 0.76;
const MOST_SCALE = 1.55;
const FOCUS_MARGIN = 44;

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const drawingOf = (picture) => picture.querySelector(".drawing");
const sizeOf = (drawing) => [drawing.width.baseVal.value, drawing.height.baseVal.value];

// `before` is the same picture's camera in the frame before. `zoom` is 1 on a projector, and more on a larger screen.
function aim(picture, before, { zoom, narrow }) {
  const body = picture.querySelector(".body");
  const drawing = drawingOf(picture);
  if (!body.clientWidth) return;
  if (!drawing) {
    if (!picture.matches(".small")) enlarge(body);
    return scrollToFocus(body, before);
  }
  const least = narrow ? LEAST_SCALE_ON_A_PHONE : LEAST_SCALE * Math.sqrt(zoom);
  const scale = before?.chosen ?? clamp(wholeScale(picture), least, MOST_SCALE * zoom);
  const camera = { x: 0, y: 0, ...before, scale };
  drawing.style.transform = "";
  const corner = drawing.getBoundingClientRect();
  const boxes = [...drawing.querySelectorAll(".focus")].map((shape) => shape.getBoundingClientRect());
  for (const [axis, start, end, room] of [["x", "left", "right", body.clientWidth], ["y", "top", "bottom", body.clientHeight]]) {
    // Each in turn is brought into view, so the last one is sure to be seen.
    for (const box of boxes) {
      const [from, to] = [box[start], box[end]].map((side) => (side - corner[start]) * scale);
      const margin = clamp((room - (to - from)) / 2, 0, FOCUS_MARGIN * scale);
      camera[axis] = clamp(camera[axis], margin - from, room - margin - to);
    }
  }
  setCamera(picture, camera);
}

function wholeScale(picture) {
  const body = picture.querySelector(".body");
  const [width, height] = sizeOf(drawingOf(picture));
  return Math.min(body.clientWidth / width, body.clientHeight / height);
}

function setCamera(picture, camera) {
  const body = picture.querySelector(".body");
  const drawing = drawingOf(picture);
  const [width, height] = sizeOf(drawing);
  const [spareX, spareY] = [body.clientWidth - width * camera.scale, body.clientHeight - height * camera.scale];
  const x = spareX >= 0 ? spareX / 2 : clamp(camera.x, spareX, 0);
  const y = spareY >= 0 ? spareY / 4 : clamp(camera.y, spareY, 0);
  picture.camera = { ...camera, x, y, cropped: Math.min(spareX, spareY) < -1 };
  picture.classList.toggle("cropped", picture.camera.cropped);
  drawing.style.transform = `translate(${x}px, ${y}px) scale(${camera.scale})`;
}

// A table that leaves room grows into it.
function enlarge(body) {
  const content = [...body.children];
  const height = content.reduce((sum, each) => sum + each.offsetHeight, 0);
  const width = Math.max(...content.map((each) => each.offsetWidth));
  const scale = clamp(0.94 * Math.min(body.clientHeight / height, body.clientWidth / width), 1, MOST_SCALE);
  Object.assign(body.style, { fontSize: `${scale}em`, paddingTop: `${Math.max(0, body.clientHeight - scale * height) / 5}px` });
}

function scrollToFocus(body, before) {
  body.scrollTop = before?.scrolled ?? 0;
  const focus = body.querySelector(".focus, .seen")?.getBoundingClientRect();
  if (!focus) return;
  const view = body.getBoundingClientRect();
  body.scrollTop += clamp(0, focus.bottom + 6 - view.bottom, focus.top - 6 - view.top);
}

const cameraOf = (picture) => picture && (picture.camera ?? { scrolled: picture.querySelector(".body").scrollTop });

function pan(picture, across, down) {
  const { camera } = picture;
  if (camera) setCamera(picture, { ...camera, x: camera.x + across, y: camera.y + down });
  else picture.querySelector(".body").scrollBy(-across, -down);
}

// A scale that the reader chooses is kept from step to step.
function zoomBy(picture, factor) {
  if (!picture.camera) return;
  const { clientWidth, clientHeight } = picture.querySelector(".body");
  const { x, y, scale } = picture.camera;
  const chosen = clamp(scale * factor, Math.min(wholeScale(picture), scale), 5);
  const about = (middle, offset) => middle - ((middle - offset) * chosen) / scale;
  setCamera(picture, { x: about(clientWidth / 2, x), y: about(clientHeight / 2, y), scale: chosen, chosen });
}

function toggleWhole(picture, screen) {
  if (!picture.camera) return;
  if (picture.classList.contains("cropped")) zoomBy(picture, 0);
  else aim(picture, undefined, screen);
}
