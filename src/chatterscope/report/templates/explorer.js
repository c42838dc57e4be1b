const find = (selector) => document.querySelector(selector);
const token = new URLSearchParams(location.search).get("token");

// Plain text in reply is a message for the user.
async function ask(address, body) {
  const headers = { "X-Token": token, "Content-Type": "application/json" };
  const response = await fetch(address, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers })
    .catch(() => { throw new Error("The explorer has stopped: start `chatterscope serve` again."); });
  if (!response.ok || response.headers.get("Content-Type").startsWith("text/plain")) throw new Error(await response.text());
  return response;
}

async function show(place, address, onBox) {
  place.asked = address;
  place.ariaBusy = "true";
  const reply = await ask(address).then((response) => response.text()).catch((error) => error);
  if (place.asked !== address) return; // a later question has overtaken this one
  place.querySelectorAll(".plot").forEach((plot) => Plotly.purge(plot));
  if (reply instanceof Error) {
    place.replaceChildren(Object.assign(document.createElement("p"), { textContent: reply.message }));
  } else {
    place.innerHTML = reply;
    await drawFigures(place, onBox);
  }
  place.ariaBusy = "false";
}

for (const name of ["phrase", "term", "warnings"]) {
  const form = find(`#${name} form`);
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    show(find(`#${name} .answer`), `${name}?${new URLSearchParams(new FormData(form))}`, (box) => {
      form.bbox.value = box.map((degrees) => degrees.toFixed(4)).join(", ");
      form.requestSubmit();
    });
  });
}
find("#phrase select")?.addEventListener("change", ({ target }) => { target.form.bbox.value = ""; });

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.posts) return;
  await show(find("dialog .answer"), target.dataset.posts);
  find("dialog").showModal();
});

find("#labels form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const topic = event.target.topic.value;
  const say = (text) => { find("#progress").textContent = text; };
  let queue;
  try {
    queue = await (await ask(`labels?${new URLSearchParams({ topic })}`)).json();
  } catch (error) {
    return say(error.message);
  }
  let at = 0, busy = false;

  function move(step) {
    at = Math.max(0, Math.min(queue.posts.length, at + step));
    find("#post").hidden = false;
    find("#post").textContent = queue.posts[at]?.text ?? "That was the last one. Run the workflow again for the next round.";
    say(`${at} of ${queue.posts.length} seen. Labels go to ${queue.file}`);
  }

  async function save(label) {
    if (busy || !queue.posts[at]) return;
    busy = true; // so that a second press cannot label a post that nobody has seen
    await ask("labels", { topic, post_key: queue.posts[at].post_key, label })
      .then(() => move(1), (error) => say(`Not saved: ${error.message}`));
    busy = false;
  }

  const actions = new Map([
    ...queue.labels.map((label, index) => ["1234567890qwertyuiop"[index], [label, () => save(label)]]),
    ["s", ["skip", () => move(1)]],
    ["b", ["back", () => move(-1)]],
  ]);
  find("#keys").replaceChildren(...[...actions].map(([key, [name, onclick]]) =>
    Object.assign(document.createElement("button"), { textContent: `${key}: ${name}`, onclick })));
  // Only while this section has the focus, so that typing elsewhere labels nothing.
  find("#labels").onkeydown = (press) => {
    if (!press.repeat && !press.ctrlKey && !press.metaKey && !press.altKey) actions.get(press.key)?.[1]();
  };
  find("#labels").tabIndex = -1;
  find("#labels").focus();
  move(0);
});
