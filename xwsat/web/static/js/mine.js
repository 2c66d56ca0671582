// Scores a word in the user's own list.

import { get, send } from "./api.js";
import { $, capital, complain, counted, toast, warnOf } from "./dom.js";
import { restamp } from "./store.js";

const USUAL_SCORE = 50;

export const showSize = (words) => ($("list-size").textContent = `The list has ${counted(words, "word")}.`);

export async function askScore(word = "") {
  const known = word ? await get("fold", { text: word }).catch(complain) : { spelling: "" };
  if (!known) return;
  $("score-word").value = known.spelling;
  $("score-value").value = known.score ?? USUAL_SCORE;
  $("score-error").textContent = "";
  $("score-dialog").showModal();
  $(word ? "score-value" : "score-word").select();
}

$("score-form").onsubmit = async (event) => {
  event.preventDefault();
  const [word, score] = [$("score-word").value, $("score-value").valueAsNumber];
  try {
    const { words, warnings } = await (await send("PUT", "mine", { word, score })).json();
    $("score-dialog").close();
    showSize(words);
    restamp();
    toast(`${word} scores ${score} in your list.`);
    warnOf(warnings);
  } catch (error) {
    $("score-error").textContent = capital(error.message);
  }
};
$("add-word").onclick = () => askScore();
