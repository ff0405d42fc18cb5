# A public registry: Caddy takes the TLS connections, and alone can reach the registry. See docs/deploy.md.
x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, which the default does not

services:
  registry:
    <<: *confined
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: server
    command:
      - serve
      - --listen=0.0.0.0:8080
      - --${SUBMIT:-require-token}
      - --public-url=https://${DOMAIN:?set DOMAIN to the host name of the registry}
      - --trusted-proxy=172.29.80.0/28
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    networks: [inside]

  caddy:
    <<: *confined
    image: caddy:2
    cap_add: [NET_BIND_SERVICE]
    depends_on:
      registry:
        condition: service_healthy
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [inside, outside]

networks:
  outside:
  inside:
    internal: true
    ipam:
      config:
        - subnet: 172.29.80.0/28

volumes:
  data:
    name: gpucensus-data
  certificates:
    name: gpucensus-certificates
