// Who a Journey acts as. Credentials come from the environment, never from code.
import { setting } from "./data.js";

export interface Actor {
  readonly username: string;
  readonly password: string;
  readonly email: string;
  readonly name: string;
  /** Any other field: `field("pin")` reads `ARTK_ACTOR_<ACTOR>_PIN`. */
  field(name: string): string;
}

/** A field is read when it is used, so only those that a test needs must be set. */
export function actorNamed(actorName: string): Actor {
  const field = (name: string): string => {
    const variable = `ARTK_ACTOR_${actorName}_${name}`
      .toUpperCase()
      .replace(/[^A-Z0-9]/gu, "_");
    const value = setting(variable);
    if (value === undefined) {
      throw new Error(
        `${variable} is not set. It holds the ${name} of the actor "${actorName}": set it in the environment, or in a git-ignored .env file.`,
      );
    }
    return value;
  };
  return {
    get username() {
      return field("username");
    },
    get password() {
      return field("password");
    },
    get email() {
      return field("email");
    },
    get name() {
      return field("name");
    },
    field,
  };
}
