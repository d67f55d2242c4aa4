package e2e

import (
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

const hotGame = `
import { Audio } from @sdk:audio;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { Task } from @core:task;

declare enum Mood(Calm, Angry);
declare struct Hero(pub mut steps: int, pub mood: Mood, pub tune: Asset);

declare global hero: Hero = new Hero(0, Mood.Angry, assets.music);
declare global boots: int = 0;
declare global greet: fn() -> str = fn() -> str { return "hello"; };

fn patrol() {
    Log.print("patrol begins");
    while true { Task.wait(2); }
}

fn count() {
    Log.print("count begins");
    while true { Task.wait(1); hero.steps += 1; }
}

[Init]
fn start() {
    boots += 1;
    Audio.play(hero.tune, 0, 255, 128, 1.0, true);
    Task.start(patrol);
    Task.start(count);
}

[Frame]
fn frame() {
    if Input.pad().a().pressed() { Log.print("pressed"); }
    if hero.steps > 20 { Log.print("one: \{boots} \{hero.mood} \{greet()} \{hero.tune == assets.music} \{Audio.playing(0)}"); }
}
`

func TestHotEditsKeepTheGameGoing(t *testing.T) {
	t.Parallel()
	m, source := newMachine(t), hotGame
	edit := func(pairs ...string) {
		source = strings.NewReplacer(pairs...).Replace(source)
		m.write("src/main.pbs", source)
	}
	edit()
	m.write("prometeu.json", `{"name": "hot"}`)
	m.write("assets/music.wav", string(wave.File(22050, 1, wave.Sine(22050, 1, 9000, 330, 9000))))
	m.write("input", "2 a\n3\n")
	c := m.start("run", "--hot", "--headless", "--realtime", "--input=input")
	c.awaitText("one: 1 Angry hello true true\n")

	edit("one:", `two: \{fresh} \{hero.lives} \{hero.name} \{hero.bag.len()}`, "hello", "hi", "(Calm, Angry)", "(Glad, Calm, Sad, Angry)",
		"pub tune: Asset", `pub tune: Asset, pub lives: int = 3, pub name: str = "Io", pub bag: [str: int] = [:]`,
		"declare global boots", "declare global fresh: bool = hero.steps > 20;\ndeclare global boots", "Task.wait(2)", "Task.wait(3)")
	c.awaitText("two: true 3 Io 0 1 Angry hi true true\n")
	c.awaitText("since `patrol` has changed")

	m.write("assets/aria.txt", "It comes first, so the music's id moves.")
	edit("two:", `three: \{assets.aria != assets.music}`)
	c.awaitText("three: true true 3 Io 0 1 Angry hi true true\n")

	edit("boots += 1;", "boots += ;")
	c.awaitText("error")
	edit("boots += ;", "boots += 1;", "three:", "four:")
	c.awaitText("four: true true")
	if printed := c.stdout.String(); strings.Count(printed, "patrol begins") != 2 || strings.Count(printed, "count begins") != 1 {
		t.Error("only the task whose code changed should have started again")
	}

	edit("Angry", "Cross")
	c.awaitText("the game starts again, since `Mood.Angry` is gone")
	c.awaitText("four: true false 3 Io 0 1 Cross")
	if c.interrupt(); strings.Count(c.stdout.String(), "pressed") != 2 {
		t.Error("the script should play once for each start")
	}
}
