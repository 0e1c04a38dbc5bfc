package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scenario running in real time, with a gNMI server (no TLS) and an SNMP v2c agent for each device. */
public final class ServedFabric implements AutoCloseable {
    public static final int MAX_DEVICES = 300;
    public static final String COMMUNITY = "public";

    private static final Logger LOG = LoggerFactory.getLogger(ServedFabric.class);
    /** It warns, with a stack trace, whenever a client leaves during a sample. Held, or its level would be lost. */
    private static final java.util.logging.Logger STREAM_LOG =
            java.util.logging.Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty.NettyServerHandler");

    private static final int MAX_PORT = 65_535;
    private static final int MAX_REQUEST_BYTES = 1 << 20;
    private static final long STOP_WAIT_S = 10;

    private final Topology topology;
    private final ServeOptions options;
    private final RunningFabric running;
    private final ScheduledThreadPoolExecutor sampler = newSampler();
    private final List<Server> servers = new ArrayList<>();
    private final List<SnmpAgent> agents = new ArrayList<>();
    private final List<ServedDevice> devices = new ArrayList<>();

    private ServedFabric(Scenario scenario, ServeOptions options, InstantSource clock) {
        this.topology = scenario.topology();
        this.options = options;
        running = new RunningFabric(scenario, clock);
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
        for (int first : List.of(options.gnmiPort(), options.snmpPort())) {
            if (first < 0 || first > MAX_PORT - count + 1) {
                throw new BadInputException("the first of " + count + " ports must be from 1 to "
                        + (MAX_PORT - count + 1) + ", or 0 for any free ones, not " + first);
            }
        }
        STREAM_LOG.setLevel(Level.SEVERE);
        ServedFabric served = new ServedFabric(scenario, options, clock);
        try {
            List<Dialect.Voice> voices = options.dialect().voices(scenario.topology());
            for (int device = 0; device < count; device++) {
                served.serve(device, voices.get(device));
            }
        } catch (RuntimeException e) {
            served.close();
            throw e;
        }
        return served;
    }

    /** Leaves first. */
    public List<ServedDevice> devices() {
        return List.copyOf(devices);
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

    private void serve(int index, Dialect.Voice voice) {
        RunningDevice device = new RunningDevice(running, index);
        InetSocketAddress gnmi = address(options.gnmiPort(), index);
        InetSocketAddress snmp = address(options.snmpPort(), index);
        try {
            servers.add(NettyServerBuilder.forAddress(gnmi)
                    .executor(sampler)
                    .maxInboundMessageSize(MAX_REQUEST_BYTES)
                    .permitKeepAliveTime(1, TimeUnit.SECONDS)
                    .addService(new GnmiService(device, voice.gnmi(), sampler))
                    .build()
                    .start());
        } catch (IOException e) {
            throw cannotListen("gNMI", gnmi, e);
        }
        try {
            agents.add(SnmpAgent.start(device, voice.mib(), snmp));
        } catch (IOException e) {
            throw cannotListen("SNMP", snmp, e);
        }
        devices.add(new ServedDevice(
                topology.deviceName(index),
                topology.role(index),
                hostAndPort(servers.get(index).getPort()),
                hostAndPort(agents.get(index).port())));
    }

    private InetSocketAddress address(int firstPort, int device) {
        return new InetSocketAddress(options.address(), firstPort == 0 ? 0 : firstPort + device);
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
