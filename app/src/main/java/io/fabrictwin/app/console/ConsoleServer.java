package io.fabrictwin.app.console;

import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server: health and readiness in every role, and the page and its API in the console's. */
public final class ConsoleServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleServer.class);
    private static final String LOOPBACK = "127.0.0.1";
    private static final int USUAL_PORT = 8470;
    private static final int MAX_THREADS = 24;

    private record Problem(String error) {}

    private record Readiness(boolean ready, List<String> waitingFor) {}

    private final Javalin server;
    private final String scheme;
    private final String host;

    private ConsoleServer(Javalin server, String scheme, String host) {
        this.scheme = scheme;
        this.server = server;
        this.host = host;
    }

    /**
     * Starts listening.
     *
     * @param api null to serve health and readiness alone
     * @param waitingFor what this process lacks before it is ready
     */
    public static ConsoleServer start(
            ConsoleSettings settings, @Nullable ConsoleApi api, Supplier<List<String>> waitingFor) {
        InetSocketAddress listen = settings.listen();
        if (listen == null) {
            try {
                return listen(LOOPBACK, USUAL_PORT, settings, api, waitingFor);
            } catch (UnavailableException busy) {
                return listen(LOOPBACK, 0, settings, api, waitingFor);
            }
        }
        InetAddress address = resolve(listen.getHostString());
        if (api != null) {
            settings.checkSafeOn(address);
        }
        return listen(address.getHostAddress(), listen.getPort(), settings, api, waitingFor);
    }

    public String url() {
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port() + "/";
    }

    @Override
    public void close() {
        server.stop();
    }

    private static ConsoleServer listen(
            String host,
            int port,
            ConsoleSettings settings,
            @Nullable ConsoleApi api,
            Supplier<List<String>> waitingFor) {
        Javalin server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.jetty.threadPool = new QueuedThreadPool(MAX_THREADS, 4);
            if (settings.tls() != null) {
                settings.tls().serve(config, host, port);
            }
            config.routes.get("/healthz", request -> request.result("ok\n"));
            config.routes.get("/readyz", request -> {
                List<String> missing = waitingFor.get();
                answer(request, missing.isEmpty() ? 200 : 503, new Readiness(missing.isEmpty(), missing));
            });
            if (api != null) {
                addConsole(config, new RequestGuard(settings), api);
            }
            addErrors(config);
        });
        try {
            return new ConsoleServer(server.start(host, port), settings.tls() == null ? "http" : "https", host);
        } catch (JavalinException e) {
            throw new UnavailableException(
                    "the console cannot listen on " + host + ":" + port
                            + ": the port is busy, or the address is not this machine's; set another in console.listen",
                    e);
        }
    }

    private static void addConsole(JavalinConfig config, RequestGuard guard, ConsoleApi api) {
        config.routes.before(request -> request.header(
                        "Content-Security-Policy",
                        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'")
                .header("X-Content-Type-Options", "nosniff")
                .header("Cache-Control", "no-store"));
        Assets.load()
                .forEach((path, asset) -> config.routes.get(path, request -> {
                    guard.checkHostAndOrigin(request);
                    request.contentType(asset.type()).result(asset.bytes().newInput());
                }));
        config.routes.after("/api/*", request -> api.count(request.statusCode()));
        new ActionRoutes(api, guard).addTo(config);
        for (ConsoleApi.Route route : api.routes()) {
            config.routes.addHttpHandler(route.method(), "/api/v1/" + route.name(), request -> {
                guard.checkHostAndOrigin(request);
                guard.checkToken(request);
                answer(request, 200, api.answer(route, new Parameters(request)));
            });
        }
    }

    private static void addErrors(JavalinConfig config) {
        config.routes.exception(Refusal.class, (e, request) -> fail(request, e.status, e));
        config.routes.exception(BadInputException.class, (e, request) -> fail(request, 400, e));
        config.routes.exception(UnavailableException.class, (e, request) -> fail(request, 503, e));
        config.routes.exception(Exception.class, (e, request) -> {
            LOG.warn("the console failed to answer {}: {}", request.path(), e.toString());
            answer(request, 500, new Problem("the console failed; its log says why"));
        });
    }

    private static void fail(Context request, int status, Exception e) {
        answer(request, status, new Problem(String.valueOf(e.getMessage())));
    }

    private static void answer(Context request, int status, Object document) {
        request.status(status).contentType("application/json; charset=utf-8").result(Json.writeCompact(document));
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new BadInputException("console.listen: the host " + host + " is not known", e);
        }
    }
}
