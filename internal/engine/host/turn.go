package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// AgentFor describes a hat's backend to package backend, with `auto` resolved.
func AgentFor(w *hats.Workflow, hat string, b eventloop.Backend, root string) (backend.Agent, error) {
	name, err := backend.Resolve(w, b.Name)
	return backend.Agent{
		Name: name, Model: b.Model, Args: b.Args, Launch: b.Launch,
		DisallowedTools: w.Hat(hat).Agent.DisallowedTools, Defined: w.BackendDefs, Root: root,
	}, err
}

func (h *Host) turn(turn eventloop.StartTurn) (runner.Task, error) {
	if err := h.holdTerms(turn.Job); err != nil {
		return nil, err
	}
	request, contract, err := h.request(turn)
	if err != nil {
		return nil, err
	}
	if err := h.takeUpTalk(turn, &request); err != nil {
		return nil, err
	}
	box, err := outbox.Open(h.outboxPath(turn), contract)
	if err != nil {
		return nil, err
	}
	lookout := h.lookoutFor(turn)
	return func(ctx context.Context) runner.RecordFunc {
		lookout.begin(h.workspace)
		began := time.Now()
		result, fault := converse(ctx, request, func(r stream.Record) { h.activity(turn, r) })
		sent, malformed := box.Collect()
		ended := endedTurn{turn: turn, agent: request.Agent, TurnResult: result, events: sent.Events, malformed: malformed, took: time.Since(began)}
		lookout.end()
		return func() (journal.Record, error) {
			var unfiled error
			if len(sent.Declared) > 0 {
				// A failed try's edits stay in the tree, so what it declared of them stays too.
				unfiled = job.Declarations(h.context(turn.Job)).Add(sent.Declared...)
			}
			record, err := h.reportTurn(ended, atExit)
			h.shareQuota(ended, &record)
			record.Notices = append(record.Notices, h.trespasses(lookout, request.StdoutLog)...)
			return record, errors.Join(fault, unfiled, err)
		}
	}, nil
}

func (h *Host) outboxPath(turn eventloop.StartTurn) string {
	return filepath.Join(h.dir(turn.Worktree), workspace.OutboxDir, fmt.Sprintf("%s-%d.jsonl", h.run.ID, turn.ID))
}

// request writes the prompt and the contract, and says how to run the agent on them.
func (h *Host) request(turn eventloop.StartTurn) (r backend.Request, contract string, err error) {
	w := h.workflow()
	if r.Agent, err = AgentFor(w, turn.Hat, turn.Backend, h.workspace.Home()); err != nil {
		return r, "", err
	}
	r.Dir, r.RecordDir = h.dir(turn.Worktree), h.workspace.ProcessDir()
	r.Witness, r.AskQuota = h.witness, h.player.Setup.Flags.Reserve > 0 || w.Loop.NoExtraUsage
	r.BudgetUSD, r.Rules = h.budgetLeft(), rulesFor(w, r.Name)
	r.Timeout, r.IdleTimeout = w.Hat(turn.Hat).Timeout, w.Loop.IdleTimeout
	r.PromptFile, r.StderrLog = h.run.JobFile(turn.ID, "prompt"), h.run.JobFile(turn.ID, "stderr")
	r.StdoutLog = h.run.OutputFile(turn.ID, r.Format())
	if contract, err = h.contract(turn.Permit, turn.Scope); err != nil {
		return r, "", err
	}
	r.Env = h.env.Variables(turn.Job, r.Dir, append(waveVariables(turn),
		"RALPH_ITERATION="+strconv.Itoa(turn.Iteration),
		"RALPH_HAT_TURN="+strconv.Itoa(h.turns[hatItem{turn.Hat, turn.Item}]+1),
		"RALPH_SCRATCHPAD="+h.scratchpadFor(turn.Job),
		outbox.FileVar+"="+h.outboxPath(turn),
		outbox.ContractVar+"="+contract,
	)...)
	r.Label = jobenv.Job{Run: h.run.ID, Root: r.Dir, Outbox: h.outboxPath(turn), Contract: contract, WaveWorker: turn.Worker}.Label()
	if pad := h.scratchpadFor(turn.Job); pad != "" {
		// An agent should not have to make the folder before it can take notes.
		_ = os.MkdirAll(filepath.Dir(files.From(r.Dir, pad)), 0o755)
	}
	return r, contract, writePrompt(r.PromptFile, h.Prompt(turn, r.Name))
}

// writePrompt is [os.WriteFile], with the cheaper opening.
func writePrompt(path, text string) error {
	file, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func waveVariables(turn eventloop.StartTurn) []string {
	if !turn.Worker {
		return nil
	}
	wave := turn.Events[0].Wave
	return []string{"RALPH_WAVE_WORKER=1", "RALPH_WAVE_ID=" + wave.WaveID, "RALPH_WAVE_INDEX=" + strconv.Itoa(wave.WaveIndex)}
}

// contract returns the file that tells `ralph emit` what a turn may publish.
// Turns with the same contract share one.
func (h *Host) contract(permit eventloop.Permit, scope string) (string, error) {
	c := outbox.Contract{Permit: permit, Schemas: map[string]json.RawMessage{}}
	if s := h.scopes[scope]; s != nil && s.base != "" && h.origin.base != "" {
		c.Bases = slices.Compact([]string{s.base, h.origin.base})
	}
	for topic, about := range h.workflow().Topics {
		if about.Schema != nil && permit.Check(topic) == nil {
			c.Schemas[topic] = json.RawMessage(about.Schema.String())
		}
	}
	raw, err := json.Marshal(c)
	if err != nil || h.contracts[string(raw)] != "" {
		return h.contracts[string(raw)], err
	}
	path := filepath.Join(h.run.Dir, "jobs", "contract-"+hashOf(raw)+".json")
	if err := os.WriteFile(path, raw, 0o600); err != nil {
		return "", err
	}
	h.contracts[string(raw)] = path
	return path, nil
}

// recoverTurn reads what a killed turn had cost from the output that it left.
func (h *Host) recoverTurn(turn eventloop.StartTurn) (journal.Record, error) {
	os.Remove(h.outboxPath(turn))
	agent, _ := AgentFor(h.workflow(), turn.Hat, turn.Backend, h.workspace.Home())
	ended := endedTurn{turn: turn, agent: agent}
	var lastSeen time.Time
	if log, format, found := h.run.FindOutput(turn.ID); found {
		ended.TurnResult, _ = backend.Replay(format, log, nil)
		if info, err := os.Stat(log); err == nil {
			lastSeen = info.ModTime().UTC()
		}
	}
	ended.Failure = &stream.Failure{Class: stream.Interrupted}
	record, err := h.reportTurn(ended, afterKill)
	record.At = lastSeen
	return record, err
}
