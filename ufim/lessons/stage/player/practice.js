// A question's controls, and the marking of its answer.

const isNear = (typed, value) => Math.abs(typed - value) <= Math.min(0.00501, 0.05 * Math.abs(value)) + 0.0005 * Math.abs(value);

// Fills `form`, and makes the scene's things clickable. `answer` is called with a choice, a number or a list of keys.
function ask(question, form, scene, answer) {
  // The form is never submitted, as a sandboxed frame may forbid that.
  const check = make("button", { type: "button", className: "primary" }, "Check");
  const skip = make("button", { type: "button", onclick: () => answer(null) }, "Show me");
  if (question.choices.length) {
    const button = (choice, at) => make("button", { type: "button", onclick: () => answer(choice) }, make("kbd", {}, at + 1), choice);
    form.replaceChildren(...question.choices.map(button), skip);
  } else if (question.pickable.length) {
    const picked = new Set();
    const found = named(scene, "key");
    for (const key of question.pickable) {
      const thing = found.get(key);
      const pick = () => {
        if (!question.several) return answer([key]);
        if (!picked.delete(key)) picked.add(key);
        thing.ariaPressed = picked.has(key);
      };
      Object.assign(thing, { tabIndex: 0, role: "button", onclick: pick, onkeydown: (event) => event.key === "Enter" && pick() });
      thing.classList.add("pickable");
    }
    form.replaceChildren(...(question.several ? [check] : []), skip);
    check.onclick = () => answer([...picked]);
  } else {
    const box = make("input", { ariaLabel: "Your answer", inputMode: "decimal", autocomplete: "off", required: true, pattern: " *-?[0-9]*[.,]?[0-9]+ *" });
    form.replaceChildren(box, check, skip);
    check.onclick = () => box.reportValidity() && answer(Number(box.value.replace(",", ".")));
    box.onkeydown = (event) => void (event.key === "Enter" && (event.preventDefault(), check.click()));
  }
}

function isRight({ answer }, given) {
  if (given === null) return false;
  if (Array.isArray(answer)) return given.length === answer.length && given.every((key) => answer.includes(key));
  return typeof answer === "number" ? isNear(given, answer) : given === answer;
}

function marking(question, given) {
  if (given === null) return "";
  if (isRight(question, given)) return make("b", { className: "good" }, "✓ Right. ");
  const made = ([wrong]) => (Array.isArray(given) ? given.includes(wrong) : isRight({ answer: wrong }, given));
  const [, mistake] = question.mistakes.find(made) ?? [];
  return make("b", { className: "bad" }, `✗ ${mistake ?? (Array.isArray(given) ? "Not quite." : `Not ${given}.`)} `);
}
