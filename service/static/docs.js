// Swagger UI, on the service that served this page. The address is worked out here, so a proxy may add a prefix.

fetch("openapi.json")
  .then((reply) => reply.json())
  .then((schema) =>
    SwaggerUIBundle({
      dom_id: "#reference",
      spec: { ...schema, servers: [{ url: new URL(".", location).href.replace(/\/$/, "") }] },
      tryItOutEnabled: true,
      validatorUrl: null,
    }),
  );
