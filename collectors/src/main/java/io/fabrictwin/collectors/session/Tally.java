package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the values that were mapped, unmapped and bad, and keeps a few examples of the last two. Thread-safe. */
public final class Tally {
    public static final int MAX_EXAMPLES = 20;
    private static final int EXAMPLE_CHARS = 300;

    private final AtomicLong mapped = new AtomicLong();
    private final Sampled unmapped = new Sampled();
    private final Sampled bad = new Sampled();

    public void mapped(long values) {
        mapped.addAndGet(values);
    }

    /** Values that the profile has no rule for, of a path that was given as an example before. */
    public void unmapped(long values) {
        unmapped.count.addAndGet(values);
    }

    /** One value that the profile has no rule for. Leave keys and indexes out of the path, so that examples differ. */
    public void unmapped(String path) {
        unmapped.add(path);
    }

    /** An example of values that are counted apart. */
    public void unmappedExample(String path) {
        unmapped.keep(path);
    }

    /** One value or message that could not be read. */
    public void bad(String problem) {
        bad.add(problem);
    }

    public TargetStatus.Counts counts() {
        return counts(0);
    }

    public TargetStatus.Counts counts(long droppedFrames) {
        return new TargetStatus.Counts(mapped.get(), unmapped.count.get(), bad.count.get(), droppedFrames);
    }

    public List<String> unmappedExamples() {
        return unmapped.examples();
    }

    public List<String> badExamples() {
        return bad.examples();
    }

    void add(Tally other) {
        mapped(other.mapped.get());
        unmapped.add(other.unmapped);
        bad.add(other.bad);
    }

    private static final class Sampled {
        final AtomicLong count = new AtomicLong();
        private final Set<String> examples = new LinkedHashSet<>();

        void add(String example) {
            count.incrementAndGet();
            keep(example);
        }

        synchronized void keep(String example) {
            if (examples.size() < MAX_EXAMPLES) {
                examples.add(Text.printable(example.substring(0, Math.min(example.length(), EXAMPLE_CHARS))));
            }
        }

        synchronized void add(Sampled other) {
            count.addAndGet(other.count.get());
            examples.addAll(other.examples());
        }

        synchronized List<String> examples() {
            return List.copyOf(examples);
        }
    }
}
