// Probes as dots. They are stamped into an image, since 60,000 canvas shapes take a tenth of a second.

import { colour } from "../results/chart.js";
import { CALLS } from "./calls.js";

const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const COLOURS = Object.fromEntries(CALLS.map((call) => [call, channelsOf(colour(`${call}-probe`))]));

/** Each probe with the call of its segment, which is the last to start at or before it. */
export function dotsOf(probes, segments, genome) {
  const dots = [];
  let at = 0;
  for (const { name, positions, values, counts } of probes.chromosomes) {
    const chromosome = genome.named(name);
    positions.forEach((position, index) => {
      if (!chromosome || position < chromosome.start || position > chromosome.end) return;
      const place = chromosome.offset + position;
      while (segments[at + 1]?.low <= place) at += 1;
      dots.push({ place, level: values[index], count: counts[index], call: segments[at]?.call ?? "neutral" });
    });
  }
  return dots;
}

/** The fewer the dots, the larger. One that stands for several probes is darker. */
export function paintDots({ ctx, x, y, width, height }, dots) {
  const crowding = dots.length / width;
  const diameter = crowding < 0.5 ? 6 : crowding < 4 ? 4 : crowding < 20 ? 3 : 2.6;
  const clearness = diameter > 3 ? 0.2 : 0.4;
  const ratio = devicePixelRatio;
  const image = new ImageData(Math.ceil(width * ratio), Math.ceil(height * ratio));
  const { data, width: columns } = image;
  const stamp = disc((diameter / 2) * ratio);
  for (const { place, level, count, call } of dots) {
    const [left, top] = [Math.floor(x(place) * ratio), Math.floor(y(level) * ratio)];
    const opacity = 1 - clearness ** count;
    const [red, green, blue] = COLOURS[call];
    for (const { across, down, cover } of stamp) {
      if (left + across < 0 || left + across >= columns) continue;
      const at = 4 * ((top + down) * columns + left + across);
      data[at] = red;
      data[at + 1] = green;
      data[at + 2] = blue;
      data[at + 3] += (255 - data[at + 3]) * opacity * cover;
    }
  }
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  ctx.drawImage(canvas, 0, 0, image.width / ratio, image.height / ratio);
}

/** The pixels around a centre, and how much of each a disc covers. */
function disc(radius) {
  const pixels = [];
  const reach = Math.ceil(radius);
  for (let down = -reach; down <= reach; down += 1) {
    for (let across = -reach; across <= reach; across += 1) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(across, down));
      if (cover > 0.1) pixels.push({ across, down, cover });
    }
  }
  return pixels;
}
