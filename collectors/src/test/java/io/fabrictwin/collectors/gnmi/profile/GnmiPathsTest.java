package io.fabrictwin.collectors.gnmi.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class GnmiPathsTest {

    @Property(tries = 300, seed = "16")
    void pathsRoundTripWhateverTheirKeysHold(@ForAll("paths") Path path) {
        assertThat(GnmiPaths.parse(GnmiPaths.format(path))).isEqualTo(path);
    }

    @Property(tries = 300, seed = "17")
    void anyTextReadsAsAPathThatRoundTrips(@ForAll("awkward") String text) {
        Path path = GnmiPaths.parse(text + text);
        assertThat(GnmiPaths.parse(GnmiPaths.format(path)).getElemList()).isEqualTo(path.getElemList());
    }

    @Test
    void readsKeysThatAToolDidNotEscape() {
        Path path = GnmiPaths.parse("openconfig:/a/b[if-name=ethernet 1/2:1][note=x[1]y:/z]/c");
        assertThat(path.getOrigin()).isEqualTo("openconfig");
        assertThat(path.getElemCount()).isEqualTo(3);
        assertThat(path.getElem(1).getKeyMap()).isEqualTo(Map.of("if-name", "ethernet 1/2:1", "note", "x[1]y:/z"));
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings().withChars("ab-/:[]=\\ é").ofMinLength(1).ofMaxLength(8);
    }

    @Provide
    Arbitrary<Path> paths() {
        Arbitrary<PathElem> elements = awkward()
                .flatMap(name -> Arbitraries.maps(awkward(), awkward())
                        .ofMaxSize(2)
                        .map(keys -> PathElem.newBuilder()
                                .setName(name)
                                .putAllKey(keys)
                                .build()));
        return Arbitraries.of("", "openconfig")
                .flatMap(origin -> elements.list()
                        .ofMaxSize(4)
                        .map(list -> Path.newBuilder()
                                .setOrigin(origin)
                                .addAllElem(list)
                                .build()));
    }
}
