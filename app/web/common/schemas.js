// The options of each kind of job, as the server's OpenAPI document declares them.

import { getOnce } from "./api.js";
import { words } from "./format.js";

const FOR_PROGRAMS = ["from_job", "metadata", "callback_url"];

/** Lists of [name, schema]. Those that /v1/inspect also takes are about reading the file. */
export async function optionSchemas(kind) {
  const { schemas } = (await getOnce("/openapi.json")).components;
  const options = Object.entries(schemas[`${words(kind)}Upload`].properties).filter(
    ([name, schema]) => schema.format !== "binary" && !FOR_PROGRAMS.includes(name),
  );
  const isForReading = ([name]) => name in schemas.InspectionUpload.properties;
  return { reading: options.filter(isForReading), analysis: options.filter((option) => !isForReading(option)) };
}
