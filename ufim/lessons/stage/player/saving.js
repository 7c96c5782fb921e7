// Saves a drawing whole, in the colours for paper.

async function save(drawing, format, name) {
  const copy = drawing.cloneNode(true);
  const [width, height] = sizeOf(drawing);
  copy.removeAttribute("style");
  for (const mark of copy.querySelectorAll(".factor")) mark.remove();
  copy.insertAdjacentHTML("afterbegin", '<rect width="100%" height="100%" fill="#fff"/>');
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  if (format === "png") {
    const image = make("img", { src: href });
    await image.decode();
    const scale = Math.min(3, 16000 / width);
    const canvas = make("canvas", { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  make("a", { href, download: `${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.${format}` }).click();
}
