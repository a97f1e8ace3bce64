// The options that a batch's files of one kind share. Folded away, it still says what is set.

import { attempt, el } from "../common/dom.js";
import { optionsText } from "../common/format.js";
import { kindLabel } from "../common/kinds.js";
import { analysisSchemas, optionsForm } from "../common/options-form.js";

export function optionsFold(kind) {
  let options;
  const [place, chosen] = [el("div"), el("span.chosen")];
  const values = () => options?.values() ?? {};
  const build = async () => {
    const schemas = await analysisSchemas(kind);
    if (!options) place.after((options = optionsForm(schemas)).element);
  };
  const element = el(
    "details",
    {
      ontoggle: () => element.open && attempt(place, build),
      oninput: () => (chosen.textContent = optionsText(values())),
    },
    el("summary", el("span", `Options: ${kindLabel(kind)}`), chosen),
    place,
  );
  return {
    element,
    values,
    hidesSomething: () => element.hidden && Object.keys(values()).length > 0,
    /** Marks the option that an error is about, even one left at its default. */
    async blame(faulty) {
      if (faulty) await build();
      options?.blame(faulty);
    },
  };
}
