// Moves a cutoff, and shows the confusion matrix and the rates that follow from its exact counts.

/** Rounds as the server's words do: what is not 0% or 100% never reads as if it were. */
function percent(share) {
  if (Number.isNaN(share)) return "undefined";
  const value = 100 * share;
  let decimals = value > 0 && value < 1 ? 1 - Math.floor(Math.log10(value)) : 1;
  while (value < 100 && Number(value.toFixed(decimals)) === 100 && decimals < 12) decimals++;
  const format = new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    roundingMode: "halfEven",
  });
  // All the digits of the binary value, so that only a true tie goes to the even neighbour.
  return `${format.format(value.toFixed(100))}%`;
}

function figuresAt(steps, step) {
  const counted = [[...steps.tp, steps.n_positive], [...steps.fp, steps.n_negative]];
  const cells = (sides) => sides.flatMap((side) => [side[step], side.at(-1) - side[step]]);
  const shown = cells(counted).map((cases) => cases.toLocaleString("en"));
  const [tp, fn, fp, tn] = cells(steps.weighted ?? counted);
  const [positives, negatives] = (steps.weighted ?? counted).map((side) => side.at(-1));
  const ownPrevalence = positives / (positives + negatives);
  const given = steps.prevalence;
  // How many negatives each one here stands for, at the prevalence that was given.
  const weight = given === null ? 1 : ((1 - given) / given) * (positives / negatives);
  return {
    rule: steps.rules[step],
    tp: shown[0],
    fn: shown[1],
    fp: shown[2],
    tn: shown[3],
    sensitivity: percent(tp / positives),
    specificity: percent(tn / negatives),
    ppv: percent(tp / (tp + weight * fp)),
    npv: percent((weight * tn) / (weight * tn + fn)),
    prevalence:
      `PPV and NPV hold at ${given === null ? "this sample's" : "the given"} ` +
      `prevalence of ${percent(given ?? ownPrevalence)}.` +
      (steps.weighted ? " The counts are of cases, and the rates are weighted." : ""),
  };
}

function startExplorers(root) {
  for (const explorer of root.querySelectorAll(".rocwise .explorer[hidden]")) {
    const steps = JSON.parse(explorer.dataset.steps);
    const slider = explorer.querySelector("input");
    const show = () => {
      const figures = figuresAt(steps, slider.valueAsNumber);
      for (const place of explorer.querySelectorAll("[data-shows]")) {
        place.textContent = figures[place.dataset.shows];
      }
      const { rule, sensitivity, specificity } = figures;
      const spoken = `${rule}: sensitivity ${sensitivity}, specificity ${specificity}`;
      slider.setAttribute("aria-valuetext", spoken);
    };
    slider.addEventListener("input", show);
    const moveTo = (step) => {
      slider.value = step;
      show();
    };
    explorer.querySelector("button").addEventListener("click", () => moveTo(steps.start));
    // Paper has no slider, so it shows the rule that the words around it are about.
    let chosen;
    const paper = matchMedia("print");
    const toPaper = () => {
      chosen ??= slider.value;
      moveTo(steps.start);
    };
    const toScreen = () => {
      moveTo(chosen ?? slider.value);
      chosen = undefined;
    };
    addEventListener("beforeprint", toPaper);
    addEventListener("afterprint", toScreen);
    paper.addEventListener("change", () => (paper.matches ? toPaper() : toScreen()));
    show();
    explorer.hidden = false;
  }
}
