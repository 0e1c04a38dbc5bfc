import { useQuery, useQueryClient } from '@tanstack/react-query';
import { createContext, useContext, useEffect, useRef, useState, type ReactNode } from 'react';
import { read } from '../api/client';
import { author, token } from '../api/token';
import { Problem } from '../parts/Card';
import { submitted } from '../parts/forms';

type Then = (by: string) => void;

const Context = createContext<(then: Then) => void>(() => undefined);

/** Runs a change with the person's name, once they have given that and the token. */
export const useLogin = () => useContext(Context);

function useSession() {
  const bearer = token.use();
  return useQuery({
    queryKey: ['/session', bearer],
    queryFn: () => read('/session'),
    refetchInterval: 5000,
    placeholderData: (last) => last,
  }).data;
}

export function LoginProvider({ children }: { children: ReactNode }) {
  const session = useSession();
  const [waiting, setWaiting] = useState<{ then: Then }>();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (waiting) dialog.current?.showModal();
  }, [waiting]);

  if (session && !session.can_read) {
    return (
      <main className="login">
        <section className="card">
          <LoginForm needsToken />
        </section>
      </main>
    );
  }
  const withLogin = (then: Then) => (session?.can_change && author.get() ? then(author.get()) : setWaiting({ then }));
  const closed = () => {
    setWaiting(undefined);
    // A field to which Chromium returns the focus may take no Backspace until it is focused anew.
    const focused = document.activeElement as HTMLElement | null;
    focused?.blur();
    focused?.focus();
  };
  return (
    <Context value={withLogin}>
      {children}
      {waiting && (
        <dialog ref={dialog} className="card login" aria-label="Log in" onClose={closed}>
          <LoginForm
            needsToken={!session?.can_change}
            cancel={() => dialog.current?.close()}
            done={(by) => {
              dialog.current?.close();
              waiting.then(by);
            }}
          />
        </dialog>
      )}
    </Context>
  );
}

function LoginForm({ needsToken, done, cancel }: { needsToken: boolean; done?: Then; cancel?: () => void }) {
  const queries = useQueryClient();
  const [problem, setProblem] = useState<string>();

  async function logIn(field: (name: string) => string) {
    // A token that was pasted from a chat or a document comes with its spaces and quotation marks.
    const typed = field('token').replace(/^[\s“”‘’]+|[\s“”‘’]+$/g, '');
    if (needsToken && !/^[!-~]+$/.test(typed)) {
      throw new Error('A token has only ASCII letters, digits and punctuation, and no spaces. Copy it again');
    }
    if (needsToken && !(await read('/session', {}, { bearer: typed })).can_change)
      throw new Error('That is not this console’s token');
    if (needsToken) token.set(typed);
    author.set(field('by'));
    void queries.invalidateQueries();
    done?.(field('by'));
  }

  return (
    <form
      className="stack"
      onSubmit={submitted((field) => void logIn(field).catch((error: Error) => setProblem(error.message)))}
    >
      <h2>{needsToken ? 'Log in to Fabric Twin' : 'Who is making this change?'}</h2>
      {needsToken && (
        <label>
          Token
          <input name="token" type="password" autoComplete="current-password" required autoFocus />
          <small>Open the link that Fabric Twin printed at its start, or paste the token of its config.</small>
        </label>
      )}
      <label>
        Your name
        <input
          name="by"
          defaultValue={author.get()}
          maxLength={100}
          autoComplete="username"
          required={done !== undefined}
        />
        <small>It goes on your acknowledgements, notes and maintenance windows.</small>
      </label>
      <Problem>{problem}</Problem>
      <div className="row">
        <button className="primary">{needsToken ? 'Log in' : 'Continue'}</button>
        {cancel && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
      </div>
    </form>
  );
}

export function LoginButton() {
  const session = useSession();
  const name = author.use();
  const withLogin = useLogin();
  const logOut = () => {
    token.set('');
    author.set('');
  };
  return session?.can_change ? (
    <button className="quiet" onClick={logOut} title={name && `Logged in as ${name}`}>
      Log out
    </button>
  ) : (
    <button className="quiet" onClick={() => withLogin(() => undefined)}>
      Log in
    </button>
  );
}
