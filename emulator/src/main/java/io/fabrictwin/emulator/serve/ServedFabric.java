package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.EmulatedBox;
import io.fabrictwin.emulator.dialect.fboss.FbossBox;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scenario running in real time, with a gNMI server (no TLS) and an SNMP v2c agent for each box. */
public final class ServedFabric implements AutoCloseable {
    public static final int MAX_DEVICES = 300;
    public static final String COMMUNITY = "public";

    private static final Logger LOG = LoggerFactory.getLogger(ServedFabric.class);
    /** It warns, with a stack trace, whenever a client leaves during a sample. Held, or its level would be lost. */
    private static final java.util.logging.Logger STREAM_LOG =
            java.util.logging.Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty.NettyServerHandler");

    private static final int MAX_PORT = 65_535;
    private static final int MAX_REQUEST_BYTES = 4 << 20;
    private static final long STOP_WAIT_S = 10;
    private static final long IDLE_S = 5;

    private final Topology topology;
    private final ServeOptions options;
    private final RunningFabric running;
    private final ScheduledThreadPoolExecutor sampler = newSampler();
    private final List<Server> servers = new ArrayList<>();
    private final Map<String, GnmiService> services = new HashMap<>();
    private final List<SnmpAgent> agents = new ArrayList<>();
    private final List<ServedDevice> devices = new ArrayList<>();
    private @Nullable FbossServer fboss;

    private @Nullable HostServer hosts;

    private ServedFabric(Scenario scenario, ServeOptions options, InstantSource clock) {
        this.topology = scenario.topology();
        this.options = options;
        running = new RunningFabric(scenario, options.dialect().timesPackets(), clock);
    }

    /** Starts the jobs and the servers. Faults wait for {@link #beginScript}. */
    public static ServedFabric start(Scenario scenario, ServeOptions options) {
        return start(scenario, options, InstantSource.system());
    }

    /** The same on another clock, which the devices' time follows. Sample intervals stay in real time. */
    public static ServedFabric start(Scenario scenario, ServeOptions options, InstantSource clock) {
        int count = scenario.topology().devices();
        if (count > MAX_DEVICES) {
            throw new BadInputException("this fabric has " + count + " devices, and at most " + MAX_DEVICES
                    + " can be served; write its frames with 'emulate --output', and 'ingest' them");
        }
        options.dialect().check(options.layout());
        boolean isFboss = options.dialect() == Dialect.FBOSS;
        List<EmulatedBox> boxes = isFboss
                ? List.of()
                : options.dialect().boxes(scenario.topology(), options.layout(), Dialect.IdleVoqs.ALL);
        int ports = Math.max(1, boxes.size());
        for (int first : List.of(options.gnmiPort(), options.snmpPort())) {
            if (first < 0 || first > MAX_PORT - ports + 1) {
                throw new BadInputException("the first of " + ports + " ports must be from 1 to "
                        + (MAX_PORT - ports + 1) + ", or 0 for any free ones, not " + first);
            }
        }
        STREAM_LOG.setLevel(Level.SEVERE);
        ServedFabric served = new ServedFabric(scenario, options, clock);
        try {
            boxes.forEach(served::serve);
            served.serveHosts(scenario);
            if (isFboss) {
                served.serveFboss();
            }
        } catch (RuntimeException e) {
            served.close();
            throw e;
        }
        return served;
    }

    /** The URL under which the hosts' metrics are, or null where the scenario names no hosts. */
    public @Nullable String hostsUrl() {
        return hosts == null ? null : "http://" + hostAndPort(hosts.port());
    }

    /** Leaves first. */
    public List<ServedDevice> devices() {
        return List.copyOf(devices);
    }

    /** How many Subscribe calls a box is serving. */
    public int openSubscriptions(String box) {
        return Objects.requireNonNull(services.get(box), box).openSubscriptions();
    }

    /** What was scripted, and the isolations that follow from it, in order of time. */
    public List<Fault> faults() {
        return running.now(LiveFabric::faults);
    }

    /** What an operator would put in the config for this hardware. */
    public FabricSettings settings() {
        return running.now(LiveFabric::settings);
    }

    /** The faults' times count from this call, so that collectors can connect to a healthy fabric first. */
    public void beginScript() {
        running.change(LiveFabric::beginScript);
    }

    @Override
    public void close() {
        if (hosts != null) {
            hosts.close();
        }
        if (fboss != null) {
            fboss.close();
        }
        servers.forEach(Server::shutdownNow);
        for (SnmpAgent agent : agents) {
            try {
                agent.close();
            } catch (IOException e) {
                LOG.debug("could not close an SNMP agent", e);
            }
        }
        try {
            for (Server server : servers) {
                server.awaitTermination(STOP_WAIT_S, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sampler.shutdownNow();
    }

    private void serve(EmulatedBox emulated) {
        int index = servers.size();
        RunningBox box = new RunningBox(running, emulated.box());
        InetSocketAddress gnmi = address(options.gnmiPort(), index);
        InetSocketAddress snmp = address(options.snmpPort(), index);
        GnmiService service = new GnmiService(box, emulated.gnmi(), sampler);
        services.put(emulated.box().name(), service);
        NettyServerBuilder server = NettyServerBuilder.forAddress(gnmi)
                .executor(sampler)
                .maxInboundMessageSize(MAX_REQUEST_BYTES)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .addService(ServerInterceptors.intercept(service, service));
        if (emulated.gnmi().rules().has(ServerRules.Habit.CLOSES_IDLE_CONNECTIONS)) {
            server.maxConnectionIdle(IDLE_S, TimeUnit.SECONDS);
        }
        try {
            servers.add(server.build().start());
        } catch (IOException e) {
            throw cannotListen("gNMI", gnmi, e);
        }
        try {
            agents.add(SnmpAgent.start(box, emulated.mib(), snmp));
        } catch (IOException e) {
            throw cannotListen("SNMP", snmp, e);
        }
        for (int device : emulated.box().devices()) {
            devices.add(new ServedDevice(
                    topology.deviceName(device),
                    topology.role(device),
                    emulated.box().name(),
                    hostAndPort(servers.get(index).getPort()),
                    hostAndPort(agents.get(index).port()),
                    ""));
        }
    }

    private void serveHosts(Scenario scenario) {
        try {
            hosts = topology.hosts().count() == 0 ? null : HostServer.start(scenario, running, address(0, 0));
        } catch (IOException e) {
            throw cannotListen("HTTP", address(0, 0), e);
        }
    }

    private void serveFboss() {
        InetSocketAddress address = address(options.gnmiPort(), 0);
        try {
            fboss = new FbossServer(running, FbossBox.all(topology, true), address, sampler);
        } catch (IOException e) {
            throw cannotListen("HTTP", address, e);
        }
        for (int device = 0; device < topology.devices(); device++) {
            String name = topology.deviceName(device);
            devices.add(new ServedDevice(
                    name, topology.role(device), name, "", "", "http://" + hostAndPort(fboss.port()) + "/" + device));
        }
    }

    private InetSocketAddress address(int firstPort, int box) {
        return new InetSocketAddress(options.address(), firstPort == 0 ? 0 : firstPort + box);
    }

    private String hostAndPort(int port) {
        String host = options.address().getHostAddress();
        return (options.address() instanceof Inet6Address ? "[" + host + "]" : host) + ":" + port;
    }

    private UnavailableException cannotListen(String protocol, InetSocketAddress address, IOException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        return new UnavailableException(
                "cannot serve " + protocol + " at " + hostAndPort(address.getPort()) + " (" + cause.getMessage()
                        + "); choose other ports, or 0 for any free ones",
                e);
    }

    private static ScheduledThreadPoolExecutor newSampler() {
        var sampler = new ScheduledThreadPoolExecutor(
                1,
                task -> {
                    Thread thread = new Thread(task, "emulator-sampler");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        sampler.setRemoveOnCancelPolicy(true);
        return sampler;
    }
}
