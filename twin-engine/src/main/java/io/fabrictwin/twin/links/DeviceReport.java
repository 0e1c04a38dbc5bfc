package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One device's window, summarised for the third stage.
 *
 * @param periodNs how often it reports; 0 until that is known
 * @param restarted whether its uptime or its counters began anew
 * @param meanBps the mean load of its links in the busier direction; NaN where they have no byte counters
 * @param layout its links and then its ports; empty where they are as in its last report
 * @param ends the status of each end of the layout
 * @param lacksVoqBytes whether it has never given a VOQ's byte count
 */
public record DeviceReport(
        @Nullable Role role,
        String collector,
        long firstArrivalNs,
        long arrivalNs,
        long periodNs,
        boolean restarted,
        long values,
        int lateFrames,
        double meanBps,
        List<Socket> layout,
        List<EndStatus> ends,
        boolean lacksVoqBytes) {

    /**
     * A port or a link's end, and what is plugged into it.
     *
     * @param speedBps 0 where it is not known
     */
    public record Socket(
            String name, boolean isPort, @Nullable Endpoint peer, long speedBps) {
        public void write(Encoder out) {
            out.text(name)
                    .flag(isPort)
                    .text(peer == null ? "" : peer.toString())
                    .number(speedBps);
        }

        public static Socket read(Decoder in) {
            return new Socket(in.text(), in.flag(), Endpoint.parse(in.text()), in.number());
        }
    }

    byte[] toBytes() {
        Encoder out = new Encoder().text(role == null ? "" : role.label()).text(collector);
        out.number(firstArrivalNs).number(arrivalNs).number(periodNs).flag(restarted);
        out.number(values).number(lateFrames).real(meanBps).list(layout, Socket::write);
        return out.list(ends, (end, to) -> end.write(to, arrivalNs))
                .flag(lacksVoqBytes)
                .toBytes();
    }

    public static DeviceReport read(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        Role role = Role.byLabel(in.text());
        String collector = in.text();
        long firstArrivalNs = in.number();
        long arrivalNs = in.number();
        // A report that an earlier release left in Kafka stops after its ends.
        return new DeviceReport(
                role,
                collector,
                firstArrivalNs,
                arrivalNs,
                in.number(),
                in.flag(),
                in.number(),
                in.integer(),
                in.real(),
                in.list(Socket::read),
                in.list(from -> EndStatus.read(from, arrivalNs)),
                in.hasMore() && in.flag());
    }
}
