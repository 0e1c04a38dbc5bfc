/** What every design shares in a run: links, ports, routes, losses and totals. */
@NullMarked
package io.fabrictwin.emulator.cells.network;

import org.jspecify.annotations.NullMarked;
