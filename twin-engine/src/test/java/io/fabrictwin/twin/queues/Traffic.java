package io.fabrictwin.twin.queues;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A job for {@link SteppedFabric}: ranks that each send a list of messages, wait for all the others, and compute.
 *
 * @param staggerUs each rank starts up to this much late
 * @param sizeSpread the standard deviation of the log of a message's size
 * @param burstSpread the same of all the messages of an iteration together
 */
public record Traffic(
        List<Integer> ports, Plan plan, double staggerUs, double computeUs, double sizeSpread, double burstSpread) {

    /** What one rank sends in an iteration, in order. */
    public interface Plan {
        List<Message> of(int port, Random random);
    }

    /** Bytes for a port. */
    public record Message(int to, double bytes) {}

    public static List<Integer> ports(int from, int to, int step) {
        return IntStream.iterate(from, port -> port < to, port -> port + step)
                .boxed()
                .toList();
    }

    /** Each port sends to the one so many places on. */
    public static Traffic ring(List<Integer> ports, int places, double bytes) {
        return of(
                ports,
                (port, random) ->
                        List.of(new Message(ports.get((ports.indexOf(port) + places) % ports.size()), bytes)));
    }

    /** The first {@code receivers} ports each take the bytes from every so-many-th of the others. */
    public static Traffic incast(List<Integer> ports, int receivers, double bytes) {
        return of(
                ports,
                (port, random) -> ports.indexOf(port) < receivers
                        ? List.of()
                        : List.of(new Message(ports.get(ports.indexOf(port) % receivers), bytes)));
    }

    /** In random order, cut into rounds. Port {@code i} gets {@code 1 + skew * (i % 5) / 4} times the bytes. */
    public static Traffic allToAll(List<Integer> ports, double bytes, int rounds, double skew) {
        return of(ports, (port, random) -> {
            List<Message> messages = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                List<Integer> others = new ArrayList<>(ports);
                others.remove(Integer.valueOf(port));
                Collections.shuffle(others, random);
                others.forEach(to -> messages.add(new Message(to, bytes / rounds * (1 + skew * (to % 5) / 4))));
            }
            return messages;
        });
    }

    private static Traffic of(List<Integer> ports, Plan plan) {
        return new Traffic(ports, plan, 10, 7500, 0, 0.03);
    }

    public Traffic staggered(double us) {
        return new Traffic(ports, plan, us, computeUs, sizeSpread, burstSpread);
    }

    public Traffic computing(double us) {
        return new Traffic(ports, plan, staggerUs, us, sizeSpread, burstSpread);
    }

    public Traffic spread(double ofMessages, double ofBursts) {
        return new Traffic(ports, plan, staggerUs, computeUs, ofMessages, ofBursts);
    }
}
