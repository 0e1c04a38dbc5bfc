/** The dialects that serve a YANG tree: our own, EOS, IOS XR and SR Linux. */
@NullMarked
package io.fabrictwin.emulator.dialect.yang;

import org.jspecify.annotations.NullMarked;
