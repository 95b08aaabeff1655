import { AsyncResource } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import pLimit from 'p-limit';
import type { Budget, Model } from '../../../core/protocol/model.js';
import type { Ending } from '../../../episode/ending.js';
import { type WireApi, wireApiSchema } from '../../model/entry.js';
import { cacheMark } from '../../model/providers/prompt-cache.js';
import type { AgentModel, ModelProxy } from '../agent.js';
import type { AgentSession } from '../agent-session.js';
import { readBody } from '../read-body.js';
import { boundRequest, forwardedHeaders, RefusedRequest } from './bound-request.js';
import { Meter } from './meter.js';
import { REPLY_WRITERS } from './reply-formats.js';
import { Responder } from './responder.js';

const PATHS: Record<WireApi, string> = { anthropic: '/messages', responses: '/responses', chat: '/chat/completions' };
const MAX_REQUEST_MIB = 16;
const MAX_OPEN_REQUESTS = 32;

/** A model as an agent gets it: behind a proxy that holds the real key and meters every call. */
export function agentModel(model: Model, budget: Budget): AgentModel {
  const { id, settings, occupy } = model;
  const served = { id, settings, name: String(settings.model), api: wireApiSchema.parse(settings.api) };
  return {
    ...served,
    occupy,
    openProxy: (agent, signal) => openProxy(served, agent, new Meter(model, budget, agent, signal)),
  };
}

function openProxy(
  { id, name, api, settings }: Omit<AgentModel, 'openProxy'>,
  agent: AgentSession,
  meter: Meter,
): ModelProxy {
  const { key } = agent;
  const oneAtATime = pLimit(1);
  let openRequests = 0;
  let lastRefusal: string | undefined;

  async function serve(request: IncomingMessage, responder: Responder): Promise<void> {
    const { method, headers, url = '' } = request;
    if (headers.authorization !== `Bearer ${key}` && headers['x-api-key'] !== key)
      return responder.error(401, 'Use the key in BOXSCORE_MODEL_KEY.');
    if (openRequests > MAX_OPEN_REQUESTS) return responder.error(429, 'Too many requests are open at once.');
    const path = url.replace(/\?.*/, '').replace(/^(\/v1)*/, '');
    if (method === 'GET' && path === '/models')
      return responder.json(200, { object: 'list', data: [{ id: name, object: 'model' }] });
    const spoken = wireApiSchema.options.find((each) => PATHS[each] === path);
    if (method !== 'POST' || spoken === undefined) return responder.error(404, `Only POST /v1${PATHS[api]} is served.`);
    if (spoken !== api) throw new RefusedRequest(`The request uses the ${spoken} API, and ${id} has the ${api} API.`);

    const text = await readBody(request, MAX_REQUEST_MIB * 2 ** 20);
    if (text === undefined) throw new RefusedRequest(`A request can have at most ${MAX_REQUEST_MIB} MiB.`);
    const { stream, ...bound } = boundRequest(text, api, name, cacheMark(settings));
    const forwarded = { ...bound, headers: forwardedHeaders(headers) };
    responder.keepAlive(stream);
    const call = await oneAtATime(() =>
      responder.isClientGone ? undefined : meter.call(forwarded).catch((error: unknown) => agent.fail(error)),
    );
    if (!call) return responder.error(500, 'The call was not completed.');
    if (!('reply' in call)) return responder.error(call.status, call.message);
    const head = { id: `reply_${randomBytes(12).toString('hex')}`, model: call.reply.served_model ?? name };
    responder.reply(REPLY_WRITERS[api](call.reply, head));
  }

  return {
    basePath: api === 'anthropic' ? '' : '/v1',
    // The binding keeps each call inside the episode's lock on a local model.
    handler: AsyncResource.bind((request, response) => {
      const responder = new Responder(response, api);
      openRequests += 1;
      serve(request, responder)
        .catch((error: unknown) => {
          if (error instanceof RefusedRequest) lastRefusal = error.message;
          else if (request.complete) agent.fail(error);
          responder.error(400, error instanceof RefusedRequest ? error.message : 'The request could not be served.');
        })
        .finally(() => {
          openRequests -= 1;
        });
    }),
    failure(): Ending | undefined {
      // Once the model has replied, the agent can speak its API, and a refused request is no way out of a score.
      if (lastRefusal === undefined || meter.hasReplied) return meter.lastFailure;
      return meter.lastFailure ?? { kind: 'interrupted', status: 'unsupported', reason: lastRefusal };
    },
    async close(): Promise<void> {
      meter.close();
      await oneAtATime(() => {});
    },
  };
}
