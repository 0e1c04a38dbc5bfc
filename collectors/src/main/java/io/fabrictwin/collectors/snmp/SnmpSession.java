package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.Backoff;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snmp4j.smi.OctetString;

/**
 * Polls one agent for ever, on a thread of its own. Any failure drops the socket and all that is known of the agent's v3
 * engine and of its names, and the next attempt learns them again after a back-off.
 */
final class SnmpSession implements Session {
    private static final Logger LOG = LoggerFactory.getLogger(SnmpSession.class);
    private static final Duration MIN_RETRY_CAP = Duration.ofSeconds(2);
    private static final long EARLY_POLL_GAP_NS = 1_000_000_000L;

    private static final long STACK_BYTES = 512 << 10;

    private final Address address;
    private final SnmpSettings settings;
    private final SampleSink sink;
    private final Poller poller;
    private final Backoff backoff;
    private final TrapListener traps;
    private final EngineIds engineIds;
    private final LinkNotifications notifications;
    private final Thread thread;

    private volatile boolean closed;

    SnmpSession(Address address, SnmpSettings settings, SampleSink sink) {
        this.address = address;
        this.settings = settings;
        this.sink = sink;
        this.poller = new Poller(
                settings, new Poller.Context(sink.device(), sink.interval(), sink::nowNs, sink.tally(), sink::problem));
        this.backoff = new Backoff(sink.interval().compareTo(MIN_RETRY_CAP) > 0 ? sink.interval() : MIN_RETRY_CAP);
        this.notifications = new LinkNotifications(settings);
        this.traps = sink.shared(TrapListener.class, TrapListener::new);
        this.engineIds = sink.shared(EngineIds.class, EngineIds::new);
        this.thread = new Thread(null, this::run, "snmp-" + sink.device(), STACK_BYTES);
    }

    Session start() {
        thread.setDaemon(true);
        thread.start();
        return this;
    }

    private void run() {
        try {
            while (!closed) {
                TimeUnit.NANOSECONDS.sleep(collectUntilFailure().toNanos());
                poller.distrustNames();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            traps.unsubscribe(notifications);
            engineIds.release(address);
        }
    }

    /** Returns how long to wait before the next attempt. */
    private Duration collectUntilFailure() throws InterruptedException {
        try (AgentClient agent = AgentClient.open(address, settings)) {

            listenForTraps(agent);
            collect(agent);
        } catch (IOException | RuntimeException e) {
            if (closed) {
                return Duration.ZERO;
            }
            if (e instanceof SnmpFailure failure && failure.reason() == SnmpFailure.Cause.REFUSED_LOGIN) {
                sink.disconnected(e.getMessage() + "; next try in " + Backoff.AFTER_REFUSED_LOGIN.toMinutes() + " min");
                return Backoff.AFTER_REFUSED_LOGIN;
            }
            sink.disconnected(address + ": " + (e instanceof IOException ? e.getMessage() : e));
            if (settings.credentials() instanceof Credentials.User) {
                LOG.debug("{}: forgetting its v3 engine, to discover it again", sink.device());
            }
        }
        return backoff.next();
    }

    private void listenForTraps(AgentClient agent) {
        Address listen = settings.trapListen();
        if (listen != null) {
            try {
                traps.subscribe(new InetSocketAddress(listen.host(), listen.port()), agent.host(), notifications);
            } catch (IOException e) {
                sink.problem("cannot listen for traps on " + listen + " (" + e.getMessage() + "); polling goes on");
            }
        }
    }

    private void collect(AgentClient agent) throws IOException, InterruptedException {
        long intervalNs = sink.interval().toNanos();
        long dueNs = System.nanoTime();
        for (boolean first = true; !closed; first = false) {
            long startNs = System.nanoTime();
            poller.poll(agent, false).forEach(sink::send);
            sink.synced();
            backoff.reset();
            if (first) {
                checkEngineId(agent);
            }
            long endNs = System.nanoTime();
            if (!first && endNs - startNs > intervalNs) {
                sink.problem("a poll takes longer than the sample interval, so some are skipped;"
                        + " lengthen the interval, or raise max-requests-per-second");
            }
            // Polls that were missed are skipped, never made up in a rush.
            dueNs += intervalNs * (1 + Math.max(0, endNs - dueNs) / intervalNs);
            serveTrapsUntil(agent, dueNs);
        }
    }

    private void checkEngineId(AgentClient agent) {
        OctetString engineId = agent.engineId();
        if (engineId != null) {
            engineIds
                    .claim(address, engineId)
                    .ifPresent(other -> sink.problem("has the same v3 engine ID as " + other
                            + "; polling works, but give each box its own, since they now share keys"));
        }
    }

    /** A link trap brings a poll of the states forward, once a second at most. */
    private void serveTrapsUntil(AgentClient agent, long dueNs) throws IOException, InterruptedException {
        long allowedNs = System.nanoTime();
        boolean wanted = false;
        for (long nowNs; !closed && (nowNs = System.nanoTime()) - dueNs < 0; ) {
            if (wanted && nowNs - allowedNs >= 0) {
                wanted = false;
                poller.poll(agent, true).forEach(sink::send);
                allowedNs = System.nanoTime() + EARLY_POLL_GAP_NS;
                continue;
            }
            long waitNs = wanted ? Math.min(dueNs - nowNs, allowedNs - nowNs) : dueNs - nowNs;
            wanted |= notifications.awaitLinkChange(waitNs);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
