// Pass 5: step through the suspected leaks that the audit found in the rendered videos.

import { button, counted, div, element, heading, paragraph, span } from "../dom.js";
import { boxAt, ends, holds, totalFrames } from "../intervals.js";
import { actionButton } from "../keys.js";
import * as player from "../player.js";
import { middle } from "../sheets.js";
import { lookAt } from "../stage.js";
import { edit, load, refresh, state } from "../store.js";
import { zoomTo } from "../timeline.js";
import { pass } from "../navigation.js";

/** @import {Action, Audit, Edit, Finding, Kind, Pass} from "../types.js" */
/** @typedef {Finding & {method: string}} Item */

const MAX_LISTED = 100;
/** @type {Record<Kind, [name: string, advice: string]>} */
const KINDS = {
  "unchanged face": ["Unchanged", "A face that should be hidden looks as it does in the original."],
  "subject shown": [
    "Subject shown",
    "A recogniser takes this visible face for the subject, who may also be in a mirror. " +
      "Play all of it: the person may change. " +
      "To disguise the face, split and label its chain in “Who is who”.",
  ],
  "unexpected face": [
    "New face",
    "A second detector sees a face here that nothing hides. If it lasts, play all of it.",
  ],
  "still recognisable": ["Recognisable", "A recogniser still takes this face for the subject."],
};
const VERDICTS = { covered: ["region", "Covered"], dismissed: ["none", "Dismissed"] };
const PROBLEMS = {
  missing: "not audited yet",
  stale: "the audit is out of date",
  damaged: "the audit is damaged; delete it from results/private",
};

/** @type {Audit[]} */
let audits = [];
/** Worst first, whatever their verdict. @type {Item[]} */
let items = [];
let position = 0;
let loadedAt = -1;
let isBusy = false;

const current = () => /** @type {Item | undefined} */ (items[position]);
const isOpen = (/** @type {Item} */ item) => item.verdict === "open";
const isAboutWho = (/** @type {Item} */ item) => item.kind === "subject shown";
const isPassed = () => audits.every(({ status }) => status === "current") && !items.some(isOpen);

async function update() {
  isBusy = true;
  const revision = state.revision;
  audits = await load("audits");
  const rank = (/** @type {Item} */ item) => Object.keys(KINDS).indexOf(item.kind);
  items = audits
    .flatMap(({ method, findings }) => findings.map((finding) => ({ ...finding, method })))
    .sort((a, b) => rank(a) - rank(b) || b.strength - a.strength);
  [loadedAt, isBusy] = [revision, false];
  refresh();
}

/** @param {number} wanted */
function show(wanted) {
  const item = items[wanted];
  if (!item || pass !== audit) return;
  position = wanted;
  // Both ends of a shown stretch may be someone else, and most of its key boxes may lie there.
  player.go(isAboutWho(item) ? middle(item) : item.boxes[Math.floor(item.boxes.length / 2)][0]);
  zoomTo(item);
  lookAt(item.boxes.map((key) => key.slice(1)));
  refresh();
}

/** Neither verdict uncovers anything, so the review mark stays. @param {(item: Item) => Edit} make */
async function decide(make) {
  const item = current();
  if (!item || isBusy) return;
  isBusy = true;
  await edit(({ reviewed }) => ({ reviewed, ...make(item) }));
  await update();
  show(items.findIndex(isOpen));
}

/** @satisfies {Record<string, Action>} */
const actions = {
  cover: {
    key: "C",
    text: "It shows a face: cover it",
    enabled: () => current()?.verdict !== "covered",
    run: () =>
      decide(({ first, last, boxes }) => ({ covers: [...state.covers, { first, last, boxes }] })),
  },
  dismiss: {
    key: "D",
    text: "Nothing shows: dismiss it",
    enabled: () => current()?.verdict === "open",
    run: () =>
      decide(({ method, kind, first, last, boxes }) => ({
        dismiss: { method, kind, first, last, boxes },
      })),
  },
  replay: { key: "P", text: "Play it", run: () => items.length && player.replay(items[position]) },
  previous: { key: "↑", text: "Previous finding", run: () => show(position - 1) },
  next: { key: "↓", text: "Next finding", run: () => show(position + 1) },
  reload: { key: "R", text: "Look for a new audit", run: () => audit.enter() },
};

/** @param {Item} item */
const question = (item) => (isAboutWho(item) ? "Is it the subject" : "Does a real face show");

/** @param {Item} item */
function facts(item) {
  const [kind, text] =
    item.verdict === "open" ? ["alarm", KINDS[item.kind][0]] : VERDICTS[item.verdict];
  const more = `${player.duration(totalFrames([item]))}, ${item.method}`;
  return [span(`chip ${kind}`, text), player.clock(item.first), span("quiet", more)];
}

function rows() {
  const start = Math.max(0, position - MAX_LISTED / 2);
  return items.slice(start, start + MAX_LISTED).map((item, n) =>
    div(
      `row ${start + n === position ? "current" : ""}`,
      button("plain", () => show(start + n), ...facts(item)),
    ),
  );
}

function ending() {
  if (isPassed()) {
    const text = "The audit can miss a face that no detector finds. Next, “disguise approve”.";
    return [
      div("card finished", element("strong", {}, "✓ No finding is open"), paragraph("", text)),
    ];
  }
  const problems = audits.flatMap(({ method, status }) =>
    status === "current" ? [] : [paragraph("warning", `${method}: ${PROBLEMS[status]}.`)],
  );
  if (!problems.length) return [];
  const command = element("code", {}, "snakemake --cores 4 audit");
  const when = items.some(isOpen) ? "When you are through, run " : "Run ";
  return [
    div("card", ...problems, paragraph("", when, command, "."), actionButton(actions.reload)),
  ];
}

function panel() {
  if (loadedAt !== state.revision && !isBusy) update(); // after an undo
  if (loadedAt < 0) return [heading("Reading the audit…")];
  const [item, left] = [current(), items.filter(isOpen).length];
  const title = left
    ? `${counted(left, "suspected leak")}, worst first`
    : "Check the finished videos";
  if (!item) {
    const text =
      "The audit compares each rendered video with the original, and lists suspected leaks.";
    return [heading(title), paragraph("", text), ...ending()];
  }
  return [
    heading(title),
    div(
      "card",
      div("beside", div("facts grow", ...facts(item).slice(0, 2)), actionButton(actions.replay)),
      paragraph("", KINDS[item.kind][1], ` ${question(item)} in the output, on the right?`),
      actionButton(actions.cover, "primary", isAboutWho(item) ? "It is: cover it" : undefined),
      actionButton(actions.dismiss, "", isAboutWho(item) ? "Someone else: dismiss it" : undefined),
    ),
    div("list scroll", ...rows()),
    ...ending(),
  ];
}

/** @type {Pass} */
export const audit = {
  name: "Audit",
  done: () => loadedAt === state.revision && isPassed(),
  async enter() {
    [items, loadedAt] = [[], -1];
    await update();
    show(Math.max(items.findIndex(isOpen), 0));
  },
  panel,
  marks(frame) {
    const item = current();
    return item && holds(item, frame) ? [{ box: boxAt(item.boxes, frame), kind: "alarm" }] : [];
  },
  beside: () => current()?.method,
  keyFrames: () => ends(items),
  highlights: () => items.slice(position, position + 1),
  actions: Object.values(actions),
};
