const reference = document.getElementById("reference");
// For screen readers, Swagger UI lacks a landmark around its title, and an h2 above its h3s.
const wrapComponents = {
  InfoContainer: (Info, { React: { createElement: make } }) => (props) =>
    make("section", { "aria-label": "About" }, make(Info, props)),
  operations: (Operations, { React: { createElement: make } }) => (props) =>
    make("div", null, make("h2", null, "Addresses"), make(Operations, props)),
};
SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  plugins: [() => ({ wrapComponents })],
  defaultModelsExpandDepth: -1, // each address shows its own
  validatorUrl: null, // it would send the schema's address to another site
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
