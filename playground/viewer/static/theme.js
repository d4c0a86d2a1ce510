// Python draws with two placeholder colors, which the host's theme replaces.

/**
 * Returns a function that maps a color from Python to the color to use inside `node`.
 * @param {Element} node
 * @param {import("./types").Host} host
 * @returns {(color: string) => string}
 */
export function createColorResolver(node, { style }) {
  const computed = getComputedStyle(node);
  const colors = {
    [style.foreground]: computed.getPropertyValue("--pg-foreground").trim(),
    [style.background]: computed.getPropertyValue("--pg-background").trim(),
  };
  return (color) => colors[color] || color;
}

/** Parses a figure, with its colors resolved and its fonts, markers and margins scaled. */
export function parseFigure(json, resolveColor, fontScale = 1) {
  return JSON.parse(json, (key, value) => {
    if (key.endsWith("color") && typeof value === "string") return resolveColor(value);
    if (key.endsWith("font") && value?.size) value.size *= fontScale;
    if (key === "marker" && typeof value?.size === "number") value.size *= Math.sqrt(fontScale);
    if (key === "margin") for (const side in value) value[side] *= fontScale;
    return value;
  });
}
