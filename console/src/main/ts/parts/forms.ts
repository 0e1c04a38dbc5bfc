import type { FormEvent } from 'react';

/** A form's submit handler that is given each field's text, trimmed. */
export const submitted =
  (handle: (field: (name: string) => string, form: HTMLFormElement) => void) => (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    handle((name) => ((fields.get(name) ?? '') as string).trim(), event.currentTarget);
  };
