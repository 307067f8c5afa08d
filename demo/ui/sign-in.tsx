import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ROLES, type Role } from '../roles.ts';
import { request } from './api.tsx';
import { address, go } from './router.tsx';
import { Brand } from './sidebar.tsx';
import { label } from './values.tsx';

const RIGHTS: Record<Role, string> = {
  owner: 'Reads and changes everything',
  admin: 'Has the same rights as the owner',
  member: 'Reads logs, edits prompts, cancels runs',
  approver: 'Decides pending approvals',
  viewer: 'Reads runs, sessions and activity',
};

export function SignIn(): JSX.Element {
  const [problem, setProblem] = useState('');
  async function signIn(form: HTMLFormElement): Promise<void> {
    await request('POST', '/auth/sign-in', Object.fromEntries(new FormData(form)));
    const next = address.value.searchParams.get('next');
    go(next?.startsWith('/projects/') ? next : '/');
  }
  return (
    <main class="sign-in">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(event.currentTarget).catch(({ message }: Error) => setProblem(message));
        }}
      >
        <Brand />
        <h1>Choose a role to sign in</h1>
        {ROLES.map((role) => (
          <label key={role} class="choice">
            <input type="radio" name="role" value={role} defaultChecked={role === 'owner'} />
            <b>{label(role)}</b>
            <small>{RIGHTS[role]}</small>
          </label>
        ))}
        {problem && (
          <>
            <p role="alert">{problem}</p>
            <input type="password" name="password" aria-label="Password" placeholder="Password" />
          </>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
