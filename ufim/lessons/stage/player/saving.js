// Saves drawings whole, in the colours for paper: one, or those of all key steps in a zip.

const fileStem = (words) => words.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-");

const FIGURE_FORMATS = {
  svg: (drawing) => new Blob([svgOf(drawing)], { type: "image/svg+xml" }),
  tex: (drawing) => new Blob([tikzOf(drawing)]),
  png: async (drawing) => {
    const [width, height] = sizeOf(drawing);
    const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svgOf(drawing))}` });
    await image.decode();
    const scale = Math.min(3, 16000 / width);
    const canvas = make("canvas", { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  },
};

function svgOf(drawing) {
  const copy = drawing.cloneNode(true);
  copy.removeAttribute("style");
  for (const mark of copy.querySelectorAll(".factor")) mark.remove();
  copy.insertAdjacentHTML("afterbegin", '<rect width="100%" height="100%" fill="#fff"/>');
  return new XMLSerializer().serializeToString(copy);
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function saveFigure(drawing, format, name) {
  download(await FIGURE_FORMATS[format](drawing), `${fileStem(name)}.${format}`);
}

// Each drawing of these steps, in every format, named by its step and its title.
async function saveFigures({ title, frames, pool }, steps) {
  const files = new Map();
  for (const at of steps) {
    const scene = make("div", { innerHTML: frames[at].scene.map((piece) => pool[piece]).join("") });
    for (const drawing of scene.querySelectorAll(".drawing")) {
      const name = fileStem(`${String(at + 1).padStart(3, "0")} ${drawing.closest("section").querySelector("h3").textContent}`);
      for (const [format, write] of Object.entries(FIGURE_FORMATS)) files.set(`${format}/${name}.${format}`, await write(drawing));
    }
  }
  download(await zipOf(files), `${fileStem(title.split(",")[0])}-figures.zip`);
}

// The files are stored, not compressed.
async function zipOf(files) {
  const fields = (...pairs) => Uint8Array.from(pairs.flatMap(([bytes, value]) => Array.from({ length: bytes }, (_, at) => value >>> (8 * at))));
  const [UTF8_NAMES, FIRST_OF_1980] = [0x800, 0x21];
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, blob] of files) {
    const [name, content] = [new TextEncoder().encode(path), new Uint8Array(await blob.arrayBuffer())];
    const header = fields([2, 20], [2, UTF8_NAMES], [4, 0], [2, FIRST_OF_1980], [4, crc32(content)], [4, content.length], [4, content.length], [2, name.length], [2, 0]);
    entries.push(fields([4, 0x04034b50]), header, name, content);
    directory.push(fields([4, 0x02014b50], [2, 20]), header, new Uint8Array(10), fields([4, offset]), name);
    offset += 4 + header.length + name.length + content.length;
  }
  const end = fields([4, 0x06054b50], [4, 0], [2, files.size], [2, files.size], [4, new Blob(directory).size], [4, offset], [2, 0]);
  return new Blob([...entries, ...directory, end], { type: "application/zip" });
}

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc;
}
