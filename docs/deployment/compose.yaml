name: trendweave

x-trendweave: &trendweave
  build: {context: ../.., dockerfile: docs/deployment/Dockerfile}
  init: true
  restart: unless-stopped
  depends_on: [redis]
  environment:
    TRENDWEAVE_REDIS_URL: redis://redis:6379/0
    TRENDWEAVE_PUBLIC_URL: ${TRENDWEAVE_PUBLIC_URL:-http://localhost:8040}

services:
  home:
    <<: *trendweave
    # To the container, a proxy on the host has the network's gateway as its address.
    command: [serve, --host, 0.0.0.0, --proxy, 172.30.40.1]
    ports: ["127.0.0.1:8040:8040"]
    volumes: ["home:/data"]

  worker:
    <<: *trendweave
    command: [worker, --concurrency, "1"]
    deploy: {replicas: 2}

  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: 172.30.40.0/24, gateway: 172.30.40.1}]

volumes:
  home:
