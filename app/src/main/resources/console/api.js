// Calls the JSON API, with the token where the console asks for one.

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const keepToken = (token) => sessionStorage.setItem('token', token);

export async function call(route, parameters = {}, body = undefined) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  const token = sessionStorage.getItem('token');
  let response;
  try {
    response = await fetch(`api/v1/${route}?${query}`, {
      method: body ? 'POST' : 'GET',
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...(body && { 'Content-Type': 'application/json' }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(body ? 120_000 : 15_000),
    });
  } catch {
    throw new ApiError(0, 'Fabric Twin does not answer');
  }
  const answer = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (!response.ok) throw new ApiError(response.status, answer.error);
  return answer;
}
