// Image downloads. They use the light colors that Python draws with, whatever the theme.
import { createButton, createElement, setLabel } from "./dom.js";

const PNG_SCALE = 2;
const CAPTION_LINE_HEIGHT = 22;
const CAPTION_FONT_SIZE = 15;

export function createDownloadButton(label, onclick) {
  const button = createButton("pg-download", onclick);
  setLabel(button, label);
  return button;
}

/** Breaks `text` into lines of at most `width` pixels, at spaces or between CJK characters. */
function wrapText(text, width, fontFamily) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.font = `${CAPTION_FONT_SIZE}px ${fontFamily}`;
  const lines = [""];
  for (const word of text.match(/\p{Script=Han}\p{P}?|[^\s\p{Script=Han}]+\s*|\s+/gu) ?? []) {
    if (context.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.filter(Boolean);
}

function prepareFigure({ data, layout }, captions, width, style) {
  // An image cannot load the page's web font, so the text is measured in the font that it gets.
  const family = style.font_family.replace(/"Source Sans[^"]*", /g, "");
  const lines = captions.flatMap((text) => wrapText(text, width - 32, family));
  const escape = (text) => text.replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);
  const { l = 0, r = 0, t = 0, b = 0 } = layout.margin ?? {};
  const caption = {
    ...{ x: 0, xref: "paper", xanchor: "left", xshift: 8 - l, align: "left" },
    ...{ y: 0, yref: "paper", yanchor: "top", yshift: -b - 6 },
    ...{ text: lines.map(escape).join("<br>"), showarrow: false, font: { size: CAPTION_FONT_SIZE } },
  };
  return {
    data,
    layout: {
      ...layout,
      font: { ...layout.font, family },
      paper_bgcolor: style.background,
      margin: { l: l + 8, r: r + 8, t: t + 8, b: b + 8 + CAPTION_LINE_HEIGHT * lines.length },
      annotations: [...(layout.annotations ?? []), ...(lines.length ? [caption] : [])],
    },
  };
}

async function joinImages(urls, format, width, height) {
  if (urls.length === 1) return urls[0];
  if (format === "svg") {
    const images = urls.map((url, i) => `<image x="${i * width}" width="${width}" height="${height}" href="${url}"/>`);
    const size = `width="${urls.length * width}" height="${height}"`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${images.join("")}</svg>`;
    return `data:image/svg+xml,${encodeURIComponent(svg)}`;
  }
  const canvas = createElement("canvas", { width: urls.length * width * PNG_SCALE, height: height * PNG_SCALE });
  for (const [i, src] of urls.entries()) {
    const image = createElement("img", { src });
    await image.decode();
    canvas.getContext("2d").drawImage(image, i * width * PNG_SCALE, 0);
  }
  return canvas.toDataURL();
}

/**
 * Downloads `panels` side by side, each of `width` × `height` pixels.
 * @param {import("./types").Host} host
 * @param {{figure: any, captions?: string[]}[]} panels
 */
export async function downloadImage(host, panels, { name, format = "png", width = 960, height = 720 }) {
  const plotly = await host.loadPlotly();
  const options = { format, width, height, scale: format === "png" ? PNG_SCALE : 1 };
  const urls = [];
  for (const { figure, captions = [] } of panels) {
    urls.push(await plotly.toImage(prepareFigure(figure, captions, width, host.style), options));
  }
  const href = await joinImages(urls, format, width, height);
  createElement("a", { href, download: `${name}.${format}` }).click();
}
