// Cuts a notebook into slides. A block is a paragraph, heading, table or the like, or a code cell's
// input or output. A unit is the blocks that always appear together. A slide is whole units.
import { hasExplorer, isExplorerCall } from "./run.js";

const isHeading = (block) => block.node.matches("h1, h2, h3, h4, h5, h6");
const isSection = (block) => block.node.matches("h1, h2, h3");
const isAnswer = (block) => block?.node.matches("details");
const startsSlide = (block) => block.marked || isSection(block);

function nodesOf(cell) {
  if (cell.model.type === "markdown") {
    return [...cell.node.querySelectorAll(".jp-RenderedMarkdown > :not(style)")];
  }
  if (cell.model.type !== "code") return [];
  const input = cell.model.sharedModel.getSource().trim() && !isExplorerCall(cell);
  return [
    input && cell.node.querySelector(".jp-Cell-inputWrapper"),
    cell.model.outputs.length && cell.node.querySelector(".jp-Cell-outputWrapper"),
  ].filter(Boolean);
}

export function blocksOf(notebook) {
  return notebook.widgets.flatMap((cell) => {
    const kind = cell.model.getMetadata("slideshow")?.slide_type;
    if (kind === "notes" || kind === "skip") return [];
    const marked = kind === "slide" || kind === "subslide";
    return nodesOf(cell).map((node, index) => ({ cell, node, marked: marked && index === 0 }));
  });
}

/** The question before an explorer: the cell before it, from "Predict" on if that is there. */
function questionBefore(blocks, explorer, answered) {
  const { cell } = blocks[blocks.findIndex((block) => block.cell === explorer.cell) - 1] ?? {};
  if (cell?.model.type !== "markdown") return [];
  const own = blocks.filter((block) => block.cell === cell);
  const section = own.slice(own.findLastIndex(isHeading) + 1);
  const start = section.findIndex((block) => /^\s*Predict/.test(block.node.textContent));
  return start >= 0 ? section.slice(start) : answered ? section : [];
}

function unitsOf(blocks) {
  const units = [];
  blocks.forEach((block, index) => {
    const before = blocks[index - 1];
    const joined = before && (isHeading(before) || isAnswer(block));
    if (joined && !block.marked) units.at(-1).push(block);
    else units.push([block]);
    if (!block.node.matches(".jp-Cell-outputWrapper") || !hasExplorer(block.cell)) return;
    const [first] = questionBefore(blocks, block, isAnswer(blocks[index + 1]));
    if (!first) return;
    // An explorer's code, if it is written out, may be long: it goes before the question.
    const code = before.cell === block.cell ? units.splice(-2, 1) : [];
    const together = units.splice(units.findIndex((unit) => unit.includes(first))).flat();
    const headings = code.length ? together.splice(0, together.indexOf(first)) : [];
    units.push(...code.map((unit) => [...headings, ...unit]), together);
  });
  return units;
}

/** Whether a slide had better not end between these units. */
function leadsInto(unit, next) {
  const [last, first] = [unit.at(-1), next[0]];
  const formula = first.node.querySelector(":scope > mjx-container[display]");
  const ownOutput = last.cell === first.cell && first.cell.model.type === "code";
  return !startsSlide(first) && (ownOutput || formula || /:\s*$/.test(last.node.textContent));
}

/** The slides, each a list of blocks that starts with a heading. `fits(blocks)` measures one. */
export function cut(blocks, fits) {
  const [units, slides] = [unitsOf(blocks), []];
  let heading = [];
  while (units.length) {
    const unit = units.shift();
    const title = isSection(unit[0]) ? [] : heading;
    while (units.length && leadsInto(unit, units[0]) && fits([...title, ...unit, ...units[0]])) {
      unit.push(...units.shift());
    }
    const room = slides.length && !unit.some(startsSlide) && fits([...slides.at(-1), ...unit]);
    if (room) slides.at(-1).push(...unit);
    else slides.push([...title, ...unit]);
    if (unit.some(isSection)) heading = [unit.findLast(isSection)];
  }
  return slides;
}
