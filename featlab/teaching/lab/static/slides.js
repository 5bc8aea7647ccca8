// Cuts a notebook into slides. A block is a paragraph, heading, table or the like, or a code cell's
// input or output. A unit is the blocks that always appear together. A slide is whole units.
import { hasExplorer, isExplorerCall } from "./run.js";

// How far a picture may shrink to let more onto its slide, as a fraction of the window's height.
const ROOMY = 0.5;
const TIGHT = 0.38;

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

/** Whether `next` should share a slide with `unit`, even if that leaves the slide before short. */
function staysWith(unit, next, fits) {
  const [last, first] = [unit.at(-1), next[0]];
  if (startsSlide(first) || unit.some(isAnswer)) return false;
  const sameCell = last.cell === first.cell;
  const formula = first.node.querySelector(":scope > mjx-container[display]");
  const announced = /:\s*$/.test(last.node.textContent);
  if (formula || announced || (sameCell && first.cell.model.type === "code")) return fits(TIGHT);
  return sameCell && fits(ROOMY);
}

/** The slides, each a list of blocks under a heading. `fits(blocks, pictures)` measures one. */
export function cut(blocks, fits) {
  const [units, slides] = [unitsOf(blocks), []];
  let heading = [];
  while (units.length) {
    const unit = units.shift();
    const title = isSection(unit[0]) ? [] : heading;
    const fitsWithNext = (pictures) => fits([...title, ...unit, ...units[0]], pictures);
    while (units.length && staysWith(unit, units[0], fitsWithNext)) unit.push(...units.shift());
    const slide = slides.at(-1);
    // What follows a folded answer would give it away.
    const continues = slide && !slide.some(isAnswer) && !unit.some(startsSlide);
    if (continues && fits([...slide, ...unit], ROOMY)) slide.push(...unit);
    else slides.push([...title, ...unit]);
    if (unit.some(isSection)) heading = [unit.findLast(isSection)];
  }
  return slides;
}
