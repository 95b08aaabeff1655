/** Stands for the function, class or object that `load` gives, and calls `load` only when it is used. */
export function onUse(load) {
  return new Proxy(Function, {
    apply: (_target, self, words) => Reflect.apply(load(), self, words),
    construct: (_target, words) => Reflect.construct(load(), words),
    get: (_target, name) => load()[name],
  });
}
