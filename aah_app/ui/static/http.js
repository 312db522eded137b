// Requests to AAH's own routes. A refusal becomes an Error with the server's words and its `status`.

export const UNREACHABLE = "The server cannot be reached.";

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(45000) });
  } catch {
    throw new Error(UNREACHABLE);
  }
  const body = await response.json().catch(() => null);
  if (response.ok && body === null) throw new Error(UNREACHABLE); // the reply was cut off
  if (response.ok) return body;
  const message = body?.error ?? body?.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (url, query = {}) => request(`${url}?${new URLSearchParams(query)}`);

export const post = (url, body = {}) =>
  request(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
