// Calls the rig. A refusal becomes an Error with the rig's own words.

export async function call(method, path, body, options = {}) {
  const json = body && {
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
  };
  const response = await fetch(`api/${path}`, { method, ...json, ...options }).catch(() => {
    throw new Error("The rig does not answer. Check that it is on, and on this network.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.message ?? `The rig answered ${response.status}.`);
  return answer;
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const gamePath = (name) => `games/${encodeURIComponent(name)}`;

/** Returns once the job has started. Its result comes with the status. */
export const startJob = (job) => post("jobs", job);
export const finishJob = (job) => post("jobs?wait_s=600", job);
