const KEY = "punwright-key";
let asking = null;

function askForKey(problem) {
  const dialog = document.querySelector("#key");
  asking ??= new Promise((resolve) => {
    dialog.querySelector("p").textContent = sessionStorage.getItem(KEY)
      ? `Try again: ${problem}.`
      : "It is kept until you close this tab.";
    dialog.returnValue = "";
    dialog.onclose = () => {
      asking = null;
      if (dialog.returnValue) sessionStorage.setItem(KEY, dialog.querySelector("input").value.trim());
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

export const hasKey = () => Boolean(sessionStorage.getItem(KEY));

// A successful response. A service that is loading or busy is waited for.
export async function request(path, { waiting, json, ...options } = {}) {
  for (;;) {
    const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};
    if (json) {
      headers["Content-Type"] = "application/json";
      Object.assign(options, { method: "POST", body: JSON.stringify(json) });
    }
    const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
      throw new Error("The gateway does not answer. Is it still running?");
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }));
    if (response.status === 401 && (await askForKey(problem.detail))) continue;
    const message = problem.detail[0].toUpperCase() + problem.detail.slice(1);
    if (!problem.loading && response.status !== 429) throw new Error(message);
    waiting?.(`${message}…`);
    await new Promise((resolve) => setTimeout(resolve, 1000 * response.headers.get("Retry-After")));
  }
}

export const call = async (path, options) => (await request(path, options)).json();
