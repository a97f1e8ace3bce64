// Probes as dots. They are stamped into an image, since 50,000 canvas shapes take a tenth of a second.
// The loops are plain and make no objects, as they must be quick before the browser has optimised them.

import { colour } from "../charts/canvas.js";
import { CALLS } from "./calls.js";

const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const COLOURS = Object.fromEntries(CALLS.map((call) => [call, channelsOf(colour(`${call}-probe`))]));
// In pixels. What lies off the scale is drawn this far inside it, which also keeps each dot within the image.
export const EDGE = 4;

/** `segments` are in order. Each probe takes the colour of the last to start at or before it. */
export function paintProbes({ ctx, x, y, width, height }, chromosomes, segments, genome) {
  const ratio = devicePixelRatio;
  const [columns, rows, edge] = [width, height, EDGE].map((length) => Math.ceil(length * ratio));
  const image = new ImageData(columns, rows);
  const stamp = stamper(image, chromosomes.reduce((sum, { values }) => sum + values.length, 0) / width, ratio);
  const [x0, y0] = [x(0) * ratio, y(0) * ratio];
  const [perBase, perLevel] = [(x(1e9) * ratio - x0) / 1e9, y(1) * ratio - y0];
  let owner = 0;
  for (const { name, positions, values, counts } of chromosomes) {
    const chromosome = genome.named(name);
    for (let at = 0; chromosome && at < positions.length; at += 1) {
      const place = chromosome.offset + positions[at];
      if (place < chromosome.low || place > chromosome.high) continue;
      while (owner + 1 < segments.length && segments[owner + 1].low <= place) owner += 1;
      const left = Math.min(Math.max(x0 + place * perBase, edge), columns - 1 - edge) | 0;
      const top = Math.min(Math.max(y0 + values[at] * perLevel, edge), rows - 1 - edge) | 0;
      stamp(top * columns + left, COLOURS[segments[owner]?.call ?? "neutral"], counts[at]);
    }
  }
  const canvas = new OffscreenCanvas(columns, rows);
  canvas.getContext("2d").putImageData(image, 0, 0);
  ctx.drawImage(canvas, 0, 0, columns / ratio, rows / ratio);
}

/** The fewer the dots to a pixel of width, the larger. One that stands for several probes is darker. */
function stamper({ data, width }, crowding, ratio) {
  const diameter = crowding < 0.5 ? 6 : crowding < 4 ? 4 : crowding < 20 ? 3 : 2.6;
  const opacities = diameter > 3 ? [0, 205, 245, 255] : [0, 150, 215, 255];
  const { steps, covers } = disc((diameter / 2) * ratio, width);
  return (pixel, channels, count) => {
    const opacity = opacities[Math.min(count, 3)];
    for (let part = 0; part < steps.length; part += 1) {
      const at = 4 * (pixel + steps[part]);
      data[at] = channels[0];
      data[at + 1] = channels[1];
      data[at + 2] = channels[2];
      data[at + 3] += ((256 - data[at + 3]) * opacity * covers[part]) >> 16;
    }
  };
}

/** The steps from a centre to the pixels of a disc, and how much of each it covers, out of 256. */
function disc(radius, width) {
  const [steps, covers] = [[], []];
  const reach = Math.ceil(radius);
  for (let down = -reach; down <= reach; down += 1) {
    for (let across = -reach; across <= reach; across += 1) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(across, down));
      if (cover < 0.1) continue;
      steps.push((down * width + across) | 0);
      covers.push(Math.round(256 * cover));
    }
  }
  return { steps, covers };
}
