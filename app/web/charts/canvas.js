// Drawing within a chart's axes, in CSS pixels and the style sheet's colours.

import uPlot from "../vendor/uplot/uPlot.esm.js";

const style = getComputedStyle(document.documentElement);
export const FONT = `11px ${style.getPropertyValue("--font")}`;

/** A colour of the style sheet, by its variable's name. */
export const colour = (name) => style.getPropertyValue(`--${name}`).trim();

/** Calls `paint` with a painter whose origin is the top left of the plotting area, and which cannot draw outside it. */
export function draw(plot, paint) {
  const { ctx, bbox } = plot;
  const ratio = uPlot.pxRatio;
  const [width, height] = [bbox.width / ratio, bbox.height / ratio];
  ctx.save();
  ctx.translate(bbox.left, bbox.top);
  ctx.scale(ratio, ratio);
  ctx.beginPath();
  ctx.rect(0, 0, width, height);
  ctx.clip();
  ctx.font = FONT;
  paint(painterFor(plot, width, height));
  ctx.restore();
}

/** `x` and `y` turn the axes' units into pixels, which the rest take. */
function painterFor(plot, width, height) {
  const { ctx } = plot;
  function line(points, strokeStyle, lineWidth = 2, dashes = []) {
    Object.assign(ctx, { strokeStyle, lineWidth, lineJoin: "round" }).setLineDash(dashes);
    ctx.beginPath();
    for (const point of points) ctx.lineTo(...point);
    ctx.stroke();
  }
  function box(left, top, right, bottom, fillStyle) {
    ctx.fillStyle = fillStyle;
    ctx.fillRect(left, top, right - left, bottom - top);
  }
  return {
    ctx,
    width,
    height,
    x: (value) => plot.valToPos(value, "x"),
    y: (value) => plot.valToPos(value, "y"),
    line,
    box,
    horizontal: (top, shade, thickness = 1) => box(0, top - thickness / 2, width, top + thickness / 2, shade),
    dashedVertical(left, shade) {
      const ends = [0, height].map((top) => [Math.round(left) + 0.5, top]);
      line(ends, shade, 1, [4, 3]);
    },
    dot(left, top, radius, fillStyle) {
      Object.assign(ctx, { fillStyle, strokeStyle: "white", lineWidth: 1 }).setLineDash([]);
      ctx.beginPath();
      ctx.arc(left, top, radius, 0, 2 * Math.PI);
      ctx.fill();
      ctx.stroke();
    },
  };
}
