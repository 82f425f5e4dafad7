// How well-known servers are told to stop, other than by SIGTERM.
import { programOf, type Value } from "./words";

/** A command line, with the program's directory left out, and the signal that it sends or stands for. */
const STOP_COMMANDS: readonly (readonly [RegExp, string])[] = [
  [/^(nginx|openresty) (.* )?-s quit\b/, "SIGQUIT"],
  [/^(nginx|openresty) (.* )?-s stop\b/, "SIGTERM"],
  [/^(httpd|apache2|apache2?ctl) (.* )?graceful-stop\b/, "SIGWINCH"],
  [/^(httpd|apache2|apache2?ctl|caddy|catalina\.sh|zkServer\.sh) (.* )?stop( |$)/, "SIGTERM"],
  [/^pg_ctl (?=(.* )?stop\b).*(-m ?|--mode[= ])s/, "SIGTERM"],
  [/^pg_ctl (?=(.* )?stop\b).*(-m ?|--mode[= ])i/, "SIGQUIT"],
  [/^pg_ctl (.* )?stop\b/, "SIGINT"],
  [/^(redis-cli|valkey-cli|mysqladmin|mariadb-admin|supervisorctl) (.* )?shutdown( |$)/i, "SIGTERM"],
  [/^rabbitmqctl (.* )?(stop|shutdown)( |$)/, "SIGTERM"],
  [/^consul leave\b/, "SIGINT"],
];
const NAMES_OTHER_HOST = / (-h ?|--host[= ])(?!localhost\b|127\.0\.0\.1\b)[^ ]/;
/** The patterns go back over the line, and no stop command is this long. */
const LONGEST_LINE = 500;

/** To other programs these mean a thread dump, a resized window or a new log file. */
const GRACEFUL_SIGNALS = new Map([
  ["SIGQUIT", /nginx|openresty|php-fpm|unicorn/],
  ["SIGWINCH", /httpd|apache2/],
  ["SIGUSR1", /haproxy/],
]);

/** The signal that the app gets from a command such as `nginx -s quit`. */
export function stopSignalOf(argv: readonly Value[]): string | undefined {
  const line = [programOf(argv), ...argv.slice(1).map((arg) => arg ?? "?")].join(" ");
  if (line.length > LONGEST_LINE || NAMES_OTHER_HOST.test(line)) return undefined;
  return STOP_COMMANDS.find(([pattern]) => pattern.test(line))?.[1];
}

/** @param name What the process was looked up by. */
export function meansStop(signal: string, name: string): boolean {
  return signal === "SIGINT" || (GRACEFUL_SIGNALS.get(signal)?.test(name) ?? false);
}
