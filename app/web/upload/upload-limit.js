// A browser opens six connections to a server. If uploads took them all, the list of jobs would stand still.

let free = 2;
const waiting = [];

export async function withUploadLimit(upload) {
  if (free) free -= 1;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    return await upload();
  } finally {
    if (waiting.length) waiting.shift()();
    else free += 1;
  }
}
