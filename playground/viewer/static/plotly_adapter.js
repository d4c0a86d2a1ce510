// The only module that reads private names of Plotly.

function adaptAxis(axis) {
  return {
    offset: axis._offset,
    length: axis._length,
    range: axis.range,
    toPixel: (value) => axis.c2p(value),
    toValue: (pixel) => axis.p2c(pixel),
  };
}

/**
 * Returns the axes of a drawn Cartesian plot, or null. Pixels are relative to the plot area.
 * @returns {import("./types").Axes | null}
 */
export function getPlotlyAxes(node) {
  const { xaxis, yaxis } = node._fullLayout ?? {};
  return xaxis?._length && xaxis.c2p ? { x: adaptAxis(xaxis), y: adaptAxis(yaxis) } : null;
}
