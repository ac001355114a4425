export function postJson(url, body, options) {
  // Read anew each time, since logging in again in another tab changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body), ...options });
}

// The reply's data, or null if there is none to be had.
export const getJson = (url) => fetch(url).then((response) => (response.ok ? response.json() : null)).catch(() => null);
