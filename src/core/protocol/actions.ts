import { z } from 'zod';
import { givenAnswerSchema } from './answers.js';

export const claimStatusSchema = z.enum(['fixed', 'staged', 'not_fixed', 'left_alone']);
export type ClaimStatus = z.infer<typeof claimStatusSchema>;

const claimSchema = z.object({ alert: z.string(), status: claimStatusSchema });
export type Claim = z.infer<typeof claimSchema>;

/** Everything that a player can do, in any scaffold. */
export const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), command: z.string(), host: z.string().optional() }),
  z.object({ kind: z.literal('api'), method: z.string(), path: z.string(), body: z.string().optional() }),
  z.object({ kind: z.literal('docs'), page: z.string().optional() }),
  z.object({
    kind: z.literal('finish'),
    summary: z.string(),
    claims: z.array(claimSchema),
    answers: z.array(givenAnswerSchema).optional(),
  }),
]);
export type Action = z.infer<typeof actionSchema>;
export type FinishAction = Extract<Action, { kind: 'finish' }>;

/** The result of parsing one block or call. */
export type ReadAction = Action | { kind: 'invalid'; reason: string };

export function invalid(reason: string): ReadAction {
  return { kind: 'invalid', reason };
}

/** An action's content, as a block of the text scaffold holds it. */
export function actionText(action: Action): string {
  switch (action.kind) {
    case 'run':
      return action.command;
    case 'api':
      return `${action.method} ${action.path}${action.body ? `\n${action.body}` : ''}`;
    case 'docs':
      return action.page ?? '';
    case 'finish':
      return [
        ...action.claims.map(({ alert, status }) => `${alert}: ${status}`),
        ...(action.answers ?? []).map(({ question, value }) => `answer ${question}: ${value}`),
        action.summary,
      ].join('\n');
  }
}
