// Handlebars as the packed command has it. The compiler is loaded only for a template that the build did not see.
import precompiled from 'precompiled:templates';
import compiler from 'handlebars';
import runtime from 'handlebars/runtime.js';

function create() {
  const handlebars = runtime.create();
  handlebars.compile = (text, options) => {
    let template;
    return (...given) => {
      template ??= handlebars.template(codeOf(text, options));
      return template(...given);
    };
  };
  return Object.assign(handlebars, { create });
}

function codeOf(text, options) {
  const known = precompiled.get(JSON.stringify([text, options]));
  return known ?? new Function(`return ${compiler.precompile(text, { ...options })}`)();
}

export default create();
