// Writes a drawing as TikZ. A drawing has only rectangles, texts and paths, in groups that are moved and stretched.

const POINTS_PER_PIXEL = 0.6;
const TEX_SIGNS = {
  "\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}", "<": "$<$", ">": "$>$", "|": "$|$",
  "-": "-{}", "`": "{}`{}", '"': "\\texttt{\\char34}", "{": "$\\{$", "}": "$\\}$", "×": "$\\times$", "≥": "$\\ge$", "≤": "$\\le$", "−": "$-$",
  "λ": "$\\lambda$", "τ": "$\\tau$", "μ": "$\\mu$", "σ": "$\\sigma$", "✓": "$\\checkmark$", "✗": "$\\times$", "★": "$\\bigstar$",
};
const TEX_ANCHORS = { start: "base west", middle: "base", end: "base east" };

const points = (pixels) => Number((pixels * POINTS_PER_PIXEL).toFixed(2));
const texText = (text) => [...text.replace(/[\p{Cc}\s]/gu, " ")].map((sign) => TEX_SIGNS[sign] ?? sign.replace(/[#$%&_]/, "\\$&")).join("");

function texColour(colour) {
  const named = { currentColor: "black", "#fff": "white" }[colour];
  if (named) return named;
  const [red, green, blue] = colour.match(/\w\w/g).map((digits) => parseInt(digits, 16));
  return `{rgb,255:red,${red};green,${green};blue,${blue}}`;
}

function tikzOf(drawing) {
  const marks = [...drawing.querySelectorAll("g > :not(.factor)")].map(tikzMark).filter(Boolean);
  const font = `font=\\sffamily\\fontsize{${points(15)}}{${points(18)}}\\selectfont`;
  return ["% Needs \\usepackage{tikz,amssymb}.", `\\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0, ${font}]`, ...marks, "\\end{tikzpicture}\n"].join("\n");
}

function tikzMark(mark) {
  const get = (name) => mark.getAttribute(name);
  const [left, top, stretch = 1] = mark.parentElement.getAttribute("transform").match(/-?[\d.]+(e[-+]?\d+)?/g).map(Number);
  const at = (x, y) => `(${points(left + stretch * x)},${points(top + Number(y))})`;
  const opacity = opacityOf(mark.parentElement);
  if (mark.tagName === "text") {
    const options = `anchor=${TEX_ANCHORS[get("text-anchor")]}, text=${texColour(get("fill"))}, opacity=${opacity}`;
    return mark.textContent && `\\node[${options}] at ${at(get("x"), get("y"))} {${get("font-weight") ? "\\bfseries " : ""}${texText(mark.textContent)}};`;
  }
  const options = [
    get("fill") !== "none" && `fill=${texColour(get("fill"))}, fill opacity=${(opacity * (get("fill-opacity") ?? 1)).toFixed(2)}`,
    get("stroke") && `draw=${texColour(get("stroke"))}, draw opacity=${opacity}, line width=${points(get("stroke-width"))}pt`,
    get("stroke-dasharray") && "densely dashed",
    Number(get("rx")) && `rounded corners=${points(get("rx"))}pt`,
  ];
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(get(name)));
  const outline = mark.tagName === "rect" ? `${at(x, y)} rectangle ${at(x + width, y + height)}` : tikzOutline(get("d"), at);
  return outline && `\\path[${options.filter(Boolean).join(", ")}] ${outline};`;
}

function tikzOutline(data, at) {
  let [x, y] = [0, 0];
  const part = ([, command, rest]) => {
    const numbers = rest.trim().split(/[ ,]+/).map(Number);
    if (command === "Z") return "-- cycle";
    [x, y] = { H: [numbers[0], y], V: [x, numbers[0]] }[command] ?? numbers.slice(-2);
    if (command === "C") return `.. controls ${at(numbers[0], numbers[1])} and ${at(numbers[2], numbers[3])} .. ${at(x, y)}`;
    return command === "M" ? at(x, y) : `-- ${at(x, y)}`;
  };
  return [...data.matchAll(/([MLHVCZ])([^MLHVCZ]*)/g)].map(part).join(" ");
}
