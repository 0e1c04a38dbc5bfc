package io.fabrictwin.app.whatif;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.twin.whatif.Changes;
import java.util.ArrayList;
import java.util.List;

/** Changes as their user would say them. */
final class ChangeWords {
    private ChangeWords() {}

    static List<String> of(Changes changes, List<String> more) {
        List<String> words = new ArrayList<>();
        changes.restore().forEach(part -> words.add("restore " + part));
        changes.fail().forEach(part -> words.add("fail " + part));
        changes.drain().forEach(part -> words.add("drain " + part));
        if (changes.addElements() > 0) {
            words.add("add " + Format.count(changes.addElements(), "element"));
        }
        changes.linkSpeeds()
                .forEach(
                        speed -> words.add("links of " + speed.part() + " at " + Format.bitRate((double) speed.bps())));
        if (changes.load() != 1) {
            words.add(Format.number(changes.load()) + " times the load");
        }
        words.addAll(more);
        return words;
    }
}
